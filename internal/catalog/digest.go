package catalog

import (
	"crypto/sha256"
	"hash"

	"labeler/internal/features"
)

// pairedDigest is the SHA-256 of what is written to it, and works out that of a file alongside.
// Each round of a hash waits for the last, so two that take short turns need a quarter less time.
type pairedDigest struct {
	hash.Hash
	written int
	file    hash.Hash
	// unread is the rest of the file.
	unread []byte
}

func newPairedDigest(file []byte) *pairedDigest {
	return &pairedDigest{Hash: sha256.New(), file: sha256.New(), unread: file}
}

func (d *pairedDigest) Write(data []byte) (int, error) {
	const turn = 2 * sha256.BlockSize
	// Turns begin at the edge of a block, which spares the hash a copy.
	at := min(-d.written&(turn-1), len(data))
	d.Hash.Write(data[:at])
	for ; at+turn <= len(data) && turn <= len(d.unread); at += turn {
		d.Hash.Write(data[at : at+turn])
		d.file.Write(d.unread[:turn])
		d.unread = d.unread[turn:]
	}
	d.Hash.Write(data[at:])
	d.written += len(data)
	return len(data), nil
}

// fileHash is features.HashOf the file.
func (d *pairedDigest) fileHash() features.Hash {
	d.file.Write(d.unread)
	d.unread = nil
	return features.Hash(d.file.Sum(nil))
}
