package jpegfile

import "hash"

// WriteCoded adds the tables and scans to a digest: all of the first image but its metadata.
func (f *File) WriteCoded(digest hash.Hash) {
	for _, s := range f.segments {
		digest.Write([]byte{s.marker})
		digest.Write(s.body)
		digest.Write(s.coded)
	}
}
