package likeness

import (
	"context"
	"maps"
	"slices"
	"sync"

	"labeler/internal/al"
	"labeler/internal/catalog"
	"labeler/internal/features"
	"labeler/internal/foreground"
	"labeler/internal/imagefile"
	"labeler/internal/question"
	"labeler/internal/unionfind"
)

// mostDecoded bounds the pictures that one search reads. They are those of the likeliest pairs.
const mostDecoded = 20_000

// Duplicates is the result of a search. It never changes.
type Duplicates struct {
	// Groups holds two or more images each, by id. The groups are in the order of their first images.
	Groups [][]question.ImageID
	// Runs lists pairs of a fixed camera's frames that have no capture time, and may be of one visit by their file numbers.
	// It is nil if nothing was searched.
	Runs func() [][2]question.ImageID
	// Searched counts the images that had features, and Unsearched those that had none.
	Searched, Unsearched int
}

// Finder searches a project's images, and keeps what it found until they change. It is safe for concurrent use.
type Finder struct {
	images *catalog.Catalog

	encoding sync.Mutex
	codes    []code

	// turn is full during a search, and guards all below.
	turn       chan struct{}
	version    Version
	found      *Duplicates
	thumbnails map[features.Hash]*thumbnail
}

// Version changes whenever the result of a search may.
type Version struct{ rows, unsearched, missing, views, withoutBackground int }

// NewFinder does no work yet.
func NewFinder(images *catalog.Catalog) *Finder {
	return &Finder{images: images, turn: make(chan struct{}, 1)}
}

// Version returns that of the images as they now are.
func (f *Finder) Version() Version { return f.versionOf(f.images.Features()) }

func (f *Finder) versionOf(pool catalog.Features) Version {
	progress := f.images.Progress()
	return Version{pool.Len(), max(0, progress.Images-progress.Embedded), progress.Missing, len(pool.Views()), noveltyOf(pool).Missing}
}

// noveltyOf returns the zero View if no camera is fixed.
func noveltyOf(pool catalog.Features) al.View {
	if at := slices.IndexFunc(pool.Views(), func(view al.View) bool { return view.Name == foreground.NoveltyView }); at >= 0 {
		return pool.Views()[at]
	}
	return al.View{}
}

func (f *Finder) codesOf(ctx context.Context, pool catalog.Features) ([]code, error) {
	f.encoding.Lock()
	defer f.encoding.Unlock()
	if len(f.codes) < pool.Len() {
		codes, err := encode(ctx, pool.Len(), pool.Views()[0])
		if err != nil {
			return nil, err
		}
		f.codes = codes
	}
	return f.codes[:pool.Len()], nil
}

// Order returns some images with look-alikes next to each other. Those without features come last.
func (f *Finder) Order(ctx context.Context, ids []question.ImageID) ([]question.ImageID, error) {
	pool := f.images.Features()
	codes, err := f.codesOf(ctx, pool)
	if err != nil {
		return nil, err
	}
	var rows []int32
	var unseen []question.ImageID
	for _, id := range ids {
		if row, embedded := pool.Row(id); embedded {
			rows = append(rows, int32(row))
		} else {
			unseen = append(unseen, id)
		}
	}
	arrange(rows, codes, nil)
	ordered := make([]question.ImageID, len(rows), len(ids))
	for i, row := range rows {
		ordered[i] = pool.Image(int(row))
	}
	return append(ordered, unseen...), nil
}

// Duplicates groups the near-duplicates among the images that have features.
func (f *Finder) Duplicates(ctx context.Context) (*Duplicates, error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pool := f.images.Features()
	version := f.versionOf(pool)
	if pool.Len() == 0 {
		return &Duplicates{Unsearched: version.unsearched}, nil
	}
	if f.found != nil && f.version == version {
		return f.found, nil
	}
	codes, err := f.codesOf(ctx, pool)
	if err != nil {
		return nil, err
	}
	near, err := nearest(ctx, codes)
	if err != nil {
		return nil, err
	}
	pairs, err := candidates(ctx, near, pool.Views()[0])
	if err != nil {
		return nil, err
	}
	groups, err := f.group(ctx, pool, pairs)
	if err != nil {
		return nil, err
	}
	f.version = version
	pairs = slices.Clone(slices.DeleteFunc(pairs, func(p pair) bool { return p.share > inBurst }))
	runs := sync.OnceValue(func() [][2]question.ImageID { return runLinks(pool.Len(), f.describer(pool), pairs) })
	f.found = &Duplicates{Groups: groups, Runs: runs, Searched: pool.Len(), Unsearched: version.unsearched}
	return f.found, nil
}

// group joins the images of the pairs that prove to be near-duplicates.
func (f *Finder) group(ctx context.Context, pool catalog.Features, pairs []pair) ([][]question.ImageID, error) {
	itemOf := f.describer(pool)
	sets := unionfind.New(f.images.Count() + 1)
	var doubtful [][2]question.ImageID
	wanted := map[question.ImageID]bool{}
	for _, p := range pairs {
		a := itemOf(p.a)
		b := itemOf(p.b)
		switch v := judge(p, a, b); {
		case v == duplicate:
			sets.Join(int(a.ID), int(b.ID))
		case v == askPixels && (len(wanted) < mostDecoded || wanted[a.ID] && wanted[b.ID]):
			wanted[a.ID] = true
			wanted[b.ID] = true
			doubtful = append(doubtful, [2]question.ImageID{a.ID, b.ID})
		}
	}
	if err := f.readThumbnails(ctx, slices.Sorted(maps.Keys(wanted))); err != nil {
		return nil, err
	}
	for _, ids := range doubtful {
		if f.thumbnails[f.images.Key(ids[0])].matches(f.thumbnails[f.images.Key(ids[1])]) {
			sets.Join(int(ids[0]), int(ids[1]))
		}
	}
	others := map[question.ImageID][]question.ImageID{}
	for id := range sets {
		if first := question.ImageID(sets.First(id)); int(first) != id {
			others[first] = append(others[first], question.ImageID(id))
		}
	}
	var groups [][]question.ImageID
	for _, first := range slices.Sorted(maps.Keys(others)) {
		groups = append(groups, slices.Insert(others[first], 0, first))
	}
	return groups, nil
}

func (f *Finder) describer(pool catalog.Features) func(row int32) item {
	novelty := noveltyOf(pool)
	hasBackground := map[int32]bool{}
	return func(row int32) item {
		image, _ := f.images.Image(pool.Image(int(row)))
		if _, known := hasBackground[row]; !known && novelty.Row != nil {
			hasBackground[row] = slices.ContainsFunc(novelty.Row(int(row)), func(x float32) bool { return x != 0 })
		}
		return item{image, hasBackground[row] || image.Kind != question.Whole}
	}
}

// readThumbnails keeps those of the listed images, and forgets the others. A picture that cannot be decoded gets none.
func (f *Finder) readThumbnails(ctx context.Context, ids []question.ImageID) error {
	earlier := f.thumbnails
	f.thumbnails = map[features.Hash]*thumbnail{}
	var lacking []question.ImageID
	for _, id := range ids {
		if key := f.images.Key(id); earlier[key] != nil {
			f.thumbnails[key] = earlier[key]
		} else {
			lacking = append(lacking, id)
		}
	}
	var mu sync.Mutex
	return f.images.EachPicture(ctx, lacking, func(image question.Image, picture *imagefile.Picture) error {
		// Each cell is then the mean of several pixels, whichever way the decoder shrinks.
		if small, err := picture.Resized(ctx, oversampling*thumbnailSide, oversampling*thumbnailSide); err == nil {
			mu.Lock()
			defer mu.Unlock()
			f.thumbnails[f.images.Key(image.ID)] = thumbnailOf(small)
		}
		return ctx.Err()
	})
}
