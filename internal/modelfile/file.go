// Package modelfile reads and writes saved models.
//
// A saved model is a zip archive, stored without compression, whose checksums tell a damaged file:
//
//	model.json    an About, with the version of the format
//	weights.cbor  what model.Model.Encode returns
package modelfile

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/scratch"
)

// Format is the latest version. It rises when an earlier release would predict wrongly from a file, and
// Read keeps reading all earlier ones.
const Format = 1

// Extension ends the usual name of a saved model.
const Extension = ".model"

const (
	aboutName   = "model.json"
	weightsName = "weights.cbor"
)

// File is all that prediction needs, but for the encoders.
type File struct {
	About
	Model *model.Model
}

// Write writes the file in the latest format.
func (f *File) Write(w io.Writer) error {
	about := f.About
	about.Format = Format
	text, err := json.MarshalIndent(about, "", "  ")
	if err != nil {
		return err
	}
	weights, err := f.Model.Encode()
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	add := func(name string, data []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: f.SavedAt})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	}
	return errors.Join(add(aboutName, text), add(weightsName, weights), archive.Close())
}

// Save writes the file at a path, whole or not at all.
func (f *File) Save(path string) error {
	dir, err := scratch.Beside(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	partial, err := os.Create(dir.Path("partial"))
	if err != nil {
		return err
	}
	if err := errors.Join(f.Write(partial), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return scratch.Replace(partial.Name(), path)
}

// Open reads the saved model at a path.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not a saved model: name a project with --project", path)
	}
	saved, err := Read(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

// Read checks the whole file, and refuses one that is damaged or from a later release.
func Read(r io.ReaderAt, size int64) (*File, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil || member(archive, aboutName) == nil {
		return nil, question.Errorf(question.Invalid, "it is not a saved model, or only part of one; `labeler save FILE` writes one")
	}
	about, err := readAbout(archive, size)
	if err != nil {
		return nil, err
	}
	weights, err := readMember(archive, weightsName, size)
	if err != nil {
		return nil, damaged(err)
	}
	decoded, err := model.Decode(weights, about.Questions)
	if err != nil {
		return nil, damaged(err)
	}
	return &File{About: about, Model: decoded}, nil
}

func readAbout(archive *zip.Reader, size int64) (about About, err error) {
	text, err := readMember(archive, aboutName, size)
	if err != nil {
		return about, damaged(err)
	}
	// A later format may have changed all but this.
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(text, &version); err != nil || version.Format < 1 {
		return about, damaged(errors.New("it names no format"))
	}
	if version.Format > Format {
		return about, question.Errorf(question.Invalid,
			"it was saved by a newer labeler, in format %d, and this one reads up to format %d: upgrade labeler", version.Format, Format)
	}
	if err := json.Unmarshal(text, &about); err != nil {
		return about, damaged(err)
	}
	if err := about.Questions.Validate(); err != nil {
		return about, damaged(err)
	}
	return about, nil
}

func member(archive *zip.Reader, name string) *zip.File {
	for _, f := range archive.File {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// readMember checks a member's checksum. None is larger than the archive, which bounds the memory that a file can ask for.
func readMember(archive *zip.Reader, name string, size int64) ([]byte, error) {
	f := member(archive, name)
	if f == nil || f.UncompressedSize64 > uint64(size) {
		return nil, fmt.Errorf("%s is missing or has the wrong size", name)
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data := make([]byte, f.UncompressedSize64)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	// The checksum is compared once the end is read.
	_, err = io.Copy(io.Discard, r)
	return data, err
}

func damaged(cause error) error {
	return question.Errorf(question.Invalid, "the saved model is damaged (%v): copy or save it again", cause)
}
