package video

import (
	"crypto/sha256"
	"encoding/binary"
	"io"
)

// A file too long to hash whole is known by its length and so many blocks, spread evenly from its start to its end.
const blocks, blockBytes = 128, 64 << 10

// Fingerprints returns a digest of a file, and one that stays the same when the notes of an MP4 or MOV file change.
// It reads a few megabytes at most.
func Fingerprints(file io.ReaderAt, size int64) (whole, frames [sha256.Size]byte, err error) {
	if whole, err = digest(io.NewSectionReader(file, 0, size)); err != nil {
		return whole, frames, err
	}
	if data := mediaData(file, size); data != nil {
		frames, err = digest(data)
		return whole, frames, err
	}
	return whole, whole, nil
}

func digest(file *io.SectionReader) ([sha256.Size]byte, error) {
	hash := sha256.New()
	hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(file.Size())))
	step := max(blockBytes, (file.Size()-blockBytes)/(blocks-1))
	for start := int64(0); start < file.Size(); start += step {
		if _, err := io.Copy(hash, io.NewSectionReader(file, start, blockBytes)); err != nil {
			return [sha256.Size]byte{}, err
		}
	}
	return [sha256.Size]byte(hash.Sum(nil)), nil
}

// mediaData returns the one box of an MP4 or MOV file that holds its frames, or nil if there is no such box.
func mediaData(file io.ReaderAt, size int64) (data *io.SectionReader) {
	const mostBoxes = 32
	var head [16]byte
	for start, boxes := int64(0), 0; start+8 <= size; boxes++ {
		_, _ = file.ReadAt(head[:], start) // The last box may be shorter than head.
		length, header := int64(binary.BigEndian.Uint32(head[:])), int64(8)
		if length == 1 {
			length = int64(binary.BigEndian.Uint64(head[8:]))
			header = 16
		}
		holdsFrames := string(head[4:8]) == "mdat"
		if length < header || length > size-start || boxes == mostBoxes || holdsFrames && data != nil {
			return nil
		}
		if holdsFrames {
			data = io.NewSectionReader(file, start+header, length-header)
		}
		start += length
	}
	return data
}
