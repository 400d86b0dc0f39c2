package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"labeler/internal/boxes"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/scratch"
)

// Reader reads the items of a folder, a bucket or one file, for no project. It
// remembers and writes nothing. It is safe for concurrent use.
type Reader struct {
	// catalog has only a source and its options, which is all that a medium may use.
	catalog *Catalog
	// only is the name of the one file, if it is not a whole folder that is read.
	only string
	// boxes, unless it is nil, has the items of each path.
	boxes map[string]*boxes.File
	fixed readerCameras
}

// Loose is an item that belongs to no project, and so has no id.
type Loose struct {
	question.Image
	// Key is what its features are stored under.
	Key     features.Hash
	Picture *imagefile.Picture
	// Foreground is nil for an item that is not a whole photo.
	Foreground ForegroundFunc
}

// FileError is the fault of one file, or of a folder that cannot be listed. It stops nothing else.
type FileError struct{ Path, Reason string }

func (e *FileError) Error() string { return fmt.Sprintf("%q: %s", e.Path, e.Reason) }

// NewReader takes a path, or a bucket's URL.
func NewReader(location string) (*Reader, error) {
	folder, only, err := splitLocation(location)
	if err != nil {
		return nil, err
	}
	if err := CheckFolder(folder); err != nil {
		return nil, err
	}
	options := Options{Images: folder}
	return &Reader{catalog: &Catalog{options: options, source: options.source()}, only: only}, nil
}

// splitLocation returns a folder, and the file in it if the location names one.
func splitLocation(location string) (folder, file string, err error) {
	if isBucket(location) {
		object, query, hasQuery := strings.Cut(location, "?")
		if imagefile.KindOf(object) == imagefile.Other || strings.Count(object, "/") < 3 {
			return location, "", nil
		}
		folder, file = path.Split(object)
		if hasQuery {
			folder += "?" + query
		}
		return folder, file, nil
	}
	info, err := os.Stat(location)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("there is no folder or file %s", location)
	}
	if err != nil {
		return "", "", err
	}
	folder, err = filepath.Abs(location)
	if info.IsDir() {
		return folder, "", err
	}
	return filepath.Dir(folder), filepath.Base(folder), err
}

// Location returns the folder's absolute path, or the bucket's URL.
func (r *Reader) Location() string { return r.catalog.Location() }

// Walk calls visit, from one goroutine, for each file and each folder that cannot be listed.
func (r *Reader) Walk(ctx context.Context, visit func(imagefile.Entry)) error {
	if r.only != "" {
		visit(imagefile.Entry{Path: r.only})
		return nil
	}
	return r.catalog.source.Walk(ctx, visit)
}

// ReadFile returns a file's bytes.
func (r *Reader) ReadFile(ctx context.Context, path string) ([]byte, error) {
	file, stamp, err := r.catalog.source.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return imagefile.ReadAll(file, stamp)
}

// Read calls visit for each item of a file that Walk found, in order, until it fails.
// For a video that is not a clip it calls visitFilm, which must be done with the film when it returns.
// The file's own faults are a *FileError, which may come after some of its items.
func (r *Reader) Read(ctx context.Context, entry imagefile.Entry, visit func(Loose) error, visitFilm func(*LooseFilm) error) error {
	if entry.Err != nil {
		return &FileError{entry.Path, "the folder cannot be listed: " + reason(entry.Err)}
	}
	if problem := problemWithName(entry.Path); problem != "" {
		return &FileError{entry.Path, problem}
	}
	var visitErr error
	err := r.read(ctx, entry.Path, func(item Loose) error {
		visitErr = visit(item)
		return visitErr
	}, func(film *LooseFilm) error {
		visitErr = visitFilm(film)
		return visitErr
	})
	_, fatal := errors.AsType[passError](err)
	if err == nil || visitErr != nil || ctx.Err() != nil || fatal || errors.Is(err, imagefile.ErrUnavailable) {
		return err
	}
	return &FileError{entry.Path, reason(err)}
}

func (r *Reader) read(ctx context.Context, path string, visit func(Loose) error, visitFilm func(*LooseFilm) error) error {
	if lacking, err := r.lacksBoxes(path); lacking {
		return err
	}
	c := r.catalog
	if _, local := c.localPath(path); !local && imagefile.KindOf(path) == imagefile.Video {
		// ffmpeg reads a copy.
		dir, err := scratch.New()
		if err != nil {
			return passError{err}
		}
		defer dir.Close()
		c = &Catalog{options: c.options, source: c.source, index: c.index}
		c.options.CacheDir = dir.Path("cache")
	}
	opened, _, err := mediumFor(path)(ctx, c, path)
	if err != nil {
		return err
	}
	found, err := opened.describe(ctx)
	if err != nil {
		return err
	}
	rows := partRows(r.partsOf(found))
	if r.HasBoxes() {
		if rows, err = boxParts(ctx, opened, found, r.boxes[path]); err != nil || len(rows) == 0 {
			return err
		}
	} else if file, isVideo := opened.(videoFile); isVideo && rows[0].Kind == question.Frame {
		film, err := file.loose(ctx, path)
		if err == nil {
			err = visitFilm(film)
		}
		return cmp.Or(err, found.warningError())
	}
	parts := make([]question.Part, len(rows))
	for i, row := range rows {
		parts[i] = row.Part
	}
	source := opened.hash()
	err = eachPicture(ctx, opened, parts, func(i int, picture *imagefile.Picture) error {
		item := Loose{Image: looseItem(path, found, rows[i], picture), Key: keyOf(source, parts[i]), Picture: picture}
		if item.Part == (question.Part{}) {
			item.Foreground = r.foregroundOf(path)
		}
		return visit(item)
	})
	return cmp.Or(err, found.warningError())
}

func (d description) warningError() error {
	if d.warning == "" {
		return nil
	}
	return errors.New(d.warning)
}

// partsOf returns the items of a file that get a prediction.
func (*Reader) partsOf(found description) []question.Part {
	if len(found.parts) == 0 {
		return []question.Part{{}}
	}
	if found.parts[0].Kind == question.Page {
		return append([]question.Part{{Kind: question.Page}}, found.parts...)
	}
	return found.parts
}
