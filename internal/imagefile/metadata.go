package imagefile

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/kovidgoyal/imaging/prism/meta"
)

// metadata is what a file says beside its pixels. Damaged metadata counts as none, as in browsers.
type metadata struct {
	exif, profile []byte
	// turned says that the decoder gives upright pixels by itself.
	turned bool
}

func noMetadata([]byte) metadata { return metadata{} }

func chunkMetadata(extract func(io.Reader) (*meta.Data, error)) func([]byte) metadata {
	return func(data []byte) metadata {
		md, err := extract(bytes.NewReader(data))
		if err != nil || md == nil {
			return metadata{}
		}
		profile, _ := md.ICCProfileData()
		return metadata{exif: md.ExifData(), profile: profile}
	}
}

func tiffMetadata(data []byte) metadata {
	return metadata{exif: data, profile: firstDirectory(data).value(tagProfile)}
}

// heicMetadata finds the Exif item and the first colour box by their signatures.
func heicMetadata(data []byte) metadata {
	md := metadata{turned: true}
	for _, signature := range []string{"Exif\x00\x00MM\x00*", "Exif\x00\x00II*\x00"} {
		if at := bytes.Index(data, []byte(signature)); at >= 0 {
			md.exif = data[at:]
		}
	}
	if _, profile, ok := bytes.Cut(data, []byte("colrprof")); ok && len(profile) > 4 {
		md.profile = profile[:min(uint64(binary.BigEndian.Uint32(profile)), uint64(len(profile)))] // a profile starts with its size
	}
	return md
}
