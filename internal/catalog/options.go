package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"labeler/internal/bucket"
	"labeler/internal/db"
	"labeler/internal/encoder"
	"labeler/internal/features"
	"labeler/internal/imagefile"
)

// The precisions of the encoder, by name.
const (
	Float32 = "float32"
	Int8    = "int8"
)

var precisions = map[string]encoder.Precision{Float32: encoder.Float32, Int8: encoder.Int8}

// Options say where a project's images and features are.
type Options struct {
	// Images is a folder or a bucket's URL. If it is empty the project's own is used,
	// and so are its Model, Features and Precision unless one of them is given.
	Images string
	// KeepImages refuses Images if the project's own folder is another one, and is still there.
	KeepImages bool
	// CacheDir, inside the project, holds features and rendered images, and can be deleted.
	CacheDir string
	// Model is as for encoder.Locate. Features, a NumPy file or a directory of shards, replaces it.
	Model, Features string
	// KeepModel takes the project's own Model if neither is given, and KeepFeatures its Features too.
	KeepModel, KeepFeatures bool
	// Precision is Float32 or Int8. By default it is Int8, unless the cache holds more in Float32.
	Precision string
	// Words, if set, turns the second encoder on or off. WordsModel, as for encoder.LocateSigLIP,
	// chooses it and turns it on. The project remembers both.
	Words      *bool
	WordsModel string
	// ShardDir, if set, takes the features in place of CacheDir.
	ShardDir string
	// MayNotStore lets new features stay in memory if the cache cannot take them.
	MayNotStore bool
	// Items says what is known of the images besides their pixels.
	Items ItemOptions
	// Seed decides the draws of a new project. By default it is $LABELER_SEED, or else random.
	Seed uint64
	// Log, if set, shows the model's download.
	Log io.Writer

	listed int
}

func isBucket(images string) bool { return strings.Contains(images, "://") }

func (o Options) source() imagefile.Source {
	if isBucket(o.Images) {
		return bucket.Source(o.Images)
	}
	return imagefile.Folder(o.Images)
}

const documentName = "catalog"

// remembered lets commands that are not given IMAGES find them.
type remembered struct {
	Seed      uint64 `json:"seed"`
	Images    place  `json:"images"`
	Model     place  `json:"model"`
	Features  place  `json:"features"`
	Precision string `json:"precision"`
	// Listed is the number of files that the last scan found.
	Listed int `json:"listed"`
}

// place is a name or an absolute path. Relative leads there from the cache directory,
// and finds it again once both have moved together.
type place struct {
	Name     string `json:"name,omitempty"`
	Relative string `json:"relative,omitempty"`
}

func (o Options) placeOf(name string) place {
	relative, _ := filepath.Rel(o.CacheDir, name) // empty if name is no path, or on another drive
	return place{name, filepath.ToSlash(relative)}
}

func (o Options) find(p place) string {
	if moved := filepath.Join(o.CacheDir, p.Relative); p.Relative != "" && !exists(p.Name) && exists(moved) {
		return moved
	}
	return p.Name
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SeedVariable names the environment variable that fixes which images a new project keeps for audits.
const SeedVariable = "LABELER_SEED"

func defaultSeed() (uint64, error) {
	text := os.Getenv(SeedVariable)
	if text == "" {
		return rand.Uint64() | 1, nil
	}
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil || seed == 0 {
		return 0, fmt.Errorf("%s is %q: it must be a whole number above 0", SeedVariable, text)
	}
	return seed, nil
}

// resolve makes paths absolute, and fills in what the project remembers.
func (o Options) resolve(ctx context.Context, database *db.DB) (Options, error) {
	paths := []*string{&o.CacheDir}
	if o.Images != "" && !isBucket(o.Images) {
		paths = append(paths, &o.Images)
	}
	if o.Features != "" {
		paths = append(paths, &o.Features)
	}
	if exists(o.Model) {
		paths = append(paths, &o.Model)
	}
	for _, path := range paths {
		var err error
		if *path, err = filepath.Abs(*path); err != nil {
			return o, err
		}
	}
	r, err := db.Document[remembered](ctx, database, documentName)
	if err == nil && r.Seed == 0 {
		r, err = db.ChangeDocument(ctx, database, documentName, func(r *remembered) error {
			seed, err := defaultSeed()
			r.Seed = cmp.Or(r.Seed, o.Seed, seed)
			return err
		})
	}
	if err != nil {
		return o, err
	}
	o.Seed = r.Seed
	o.listed = r.Listed
	if o.KeepImages && r.Listed > 0 && o.isSecondFolder(r.Images) {
		return o, fmt.Errorf("the project %s is for the images in %s: give --project with a new name for another collection, or with that name if these are the same images",
			filepath.Dir(o.CacheDir), r.Images.Name)
	}
	if o.Images == "" {
		if o.Images = o.find(r.Images); o.Images == "" {
			return o, errors.New("the project has no image folder yet: run labeler serve IMAGES, or labeler embed IMAGES")
		}
		if o.Model == "" && o.Features == "" && o.Precision == "" {
			o.Model = o.find(r.Model)
			o.Features = o.find(r.Features)
			o.Precision = r.Precision
		}
	}
	if o.KeepModel && o.Model == "" && o.Features == "" {
		o.Model = o.stillThere("--model", r.Model)
		if o.KeepFeatures {
			o.Features = o.stillThere("--features", r.Features)
		}
	}
	return o, nil
}

// stillThere returns what a flag last gave, unless that was a path which is gone, and tells the user.
func (o Options) stillThere(flag string, last place) string {
	name := o.find(last)
	log := cmp.Or(o.Log, io.Discard)
	switch {
	case name == "" || name == encoder.DefaultModel:
	case filepath.IsAbs(name) && !exists(name):
		fmt.Fprintf(log, "The project last had %s %s, which is gone.\n", flag, name)
		return ""
	default:
		fmt.Fprintf(log, "Using %s %s, as before. For the usual encoder, give --model %s.\n", flag, name, encoder.DefaultModel)
	}
	return name
}

// isSecondFolder says that Images lies beside the project's own folder, and so is not where that has moved to.
func (o Options) isSecondFolder(own place) bool {
	if isBucket(own.Name) {
		before, _, _ := strings.Cut(own.Name, "?")
		now, _, _ := strings.Cut(o.Images, "?")
		return strings.TrimRight(before, "/") != strings.TrimRight(now, "/")
	}
	copiedTogether := filepath.Join(o.CacheDir, own.Relative)
	if sameFile(own.Name, o.Images) || sameFile(copiedTogether, o.Images) {
		return false
	}
	entries, _ := os.ReadDir(own.Name) // a folder that cannot be listed counts as gone
	return len(entries) > 0
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// remember stores where the images are. It stores the choice of features too if the project is
// new or is being served, so that an export predicts from what the annotators' model saw.
func (o Options) remember(ctx context.Context, database *db.DB, serving bool) error {
	_, err := db.ChangeDocument(ctx, database, documentName, func(r *remembered) error {
		if serving || r.Images.Name == "" {
			r.Model = o.placeOf(o.Model)
			r.Features = o.placeOf(o.Features)
			r.Precision = o.Precision
		}
		r.Images = o.placeOf(o.Images)
		return nil
	})
	return err
}

func (c *Catalog) openFeatures() (features.Table, error) {
	o := c.options
	if o.Features != "" {
		return features.OpenWithCache(o.Features, o.CacheDir)
	}
	model, err := encoder.ID(o.Model)
	if err != nil {
		return nil, err
	}
	dir := func(precision string) string {
		return cmp.Or(o.ShardDir, filepath.Join(o.CacheDir, "features", model+"-"+precision))
	}
	precision := o.Precision
	if precision == "" {
		precision = Int8
		if o.ShardDir == "" && features.StoredRows(dir(Float32)) > features.StoredRows(dir(Int8)) {
			precision = Float32
		}
	}
	c.cache, err = o.openCache(dir(precision), features.Origin{Model: model, Precision: precision})
	return c.cache, err
}

func (o Options) openCache(dir string, origin features.Origin) (*features.Cache, error) {
	if o.ShardDir != "" {
		return features.OpenCacheThoroughly(dir, origin) // whoever reads a shard cannot store a mended row
	}
	cache, err := features.OpenCache(dir, origin)
	if o.MayNotStore {
		cache.Spill()
	}
	return cache, err
}
