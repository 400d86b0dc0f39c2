// Package hub fetches fixed versions of models from the Hugging Face hub. It shares its cache and
// its environment variables with Hugging Face's own clients.
package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Release is a fixed version of a model.
type Release struct {
	Name, Commit string
	Files        []File
}

// File is one file of a release.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Progress is told how a download goes.
type Progress interface {
	// Received gives the bytes of a file that are on disk.
	Received(file File, bytes int64)
	// Retrying says what went wrong, and how long the wait is.
	Retrying(message string)
}

var errOffline = errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids a download")

func (r Release) dirIn(cache string) string {
	return filepath.Join(cache, "models--"+strings.ReplaceAll(r.Name, "/", "--"), "snapshots", r.Commit)
}

// Fetch returns the release's folder in the cache, once every file there has the right checksum.
func (r Release) Fetch(ctx context.Context, progress Progress) (string, error) {
	s, err := readSettings()
	if err != nil {
		return "", err
	}
	dir := r.dirIn(s.cache)
	for _, file := range r.Files {
		if file.isAt(filepath.Join(dir, file.Name)) {
			continue
		}
		if s.offline {
			return "", fmt.Errorf("%s: %w", file.Name, errOffline)
		}
		d := download{settings: s, file: file, progress: progress, url: s.endpoint + "/" + r.Name + "/resolve/" + r.Commit + "/" + file.Name}
		if err := d.into(ctx, dir); err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return dir, nil
}

// Missing returns about how many bytes Fetch would download. It goes by the files' sizes alone.
func (r Release) Missing() (bytes int64) {
	s, _ := readSettings()
	for _, file := range r.Files {
		if info, err := os.Stat(filepath.Join(r.dirIn(s.cache), file.Name)); err != nil || info.Size() != file.Size {
			bytes += file.Size
		}
	}
	return bytes
}

func (f File) isAt(path string) bool {
	sum, err := Checksum(path)
	return err == nil && sum == f.SHA256
}

// version tells apart the contents that a path has held.
type version struct {
	path           string
	size, modified int64
}

var checksums sync.Map // by version

// Checksum returns the SHA-256 of a file, which it reads again only if the file has changed.
func Checksum(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	key := version{path, info.Size(), info.ModTime().UnixNano()}
	if sum, ok := checksums.Load(key); ok {
		return sum.(string), nil
	}
	sum, err := readChecksum(path)
	if err == nil {
		checksums.Store(key, sum)
	}
	return sum, err
}

func readChecksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
