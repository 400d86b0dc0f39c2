package predict

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"labeler/internal/catalog"
	"labeler/internal/encoder"
	"labeler/internal/encoder/hub"
	"labeler/internal/features"
	"labeler/internal/model"
	"labeler/internal/modelfile"
	"labeler/internal/question"
)

// EncoderOptions say where to find what a saved model only names.
type EncoderOptions struct {
	// Model is as for encoder.Locate. By default it is the name in the file.
	Model string
	// WordsModel is the same for encoder.LocateSigLIP.
	WordsModel string
	// Features, a NumPy file or a directory of shards, replaces the encoder.
	Features string
	// Log, if set, shows a download.
	Log io.Writer
}

// describer gives some of an item's views. It is called from several goroutines at once.
type describer func(ctx context.Context, item catalog.Loose) ([]features.Vector, error)

// Encoders turn items into what a model reads.
type Encoders struct {
	describers []describer
	// foreground says that a fixed camera's frames are described against its background.
	foreground bool
	// landmarks is nil unless the model places points.
	landmarks *encoder.Model
}

// LoadEncoders refuses any encoder but those that the model was taught with.
func LoadEncoders(ctx context.Context, file *modelfile.File, options EncoderOptions) (*Encoders, error) {
	about := &file.About
	e := &Encoders{foreground: file.Model.ReadsForeground()}
	main, err := e.mainDescriber(ctx, file, options)
	if err != nil {
		return nil, err
	}
	e.describers = append(e.describers, main)
	if shards := filepath.Join(options.Features, catalog.ForegroundShards); options.Features != "" && e.foreground {
		if table, absent := features.Open(shards); absent == nil {
			e.describers = append(e.describers, func(_ context.Context, item catalog.Loose) ([]features.Vector, error) {
				return viewsIn(table, item), nil
			})
		}
	}
	if wanted, needed := about.Encoder(modelfile.ForWords); needed {
		words, err := wordsDescriber(ctx, wanted, options)
		if err != nil {
			return nil, err
		}
		e.describers = append(e.describers, words)
	}
	if wanted, needed := about.Encoder(modelfile.ForLandmarks); needed {
		e.landmarks, err = loadEncoder(ctx, wanted, options)
	}
	return e, err
}

func (e *Encoders) describe(ctx context.Context, item catalog.Loose) (model.Item, error) {
	described := model.Item{Views: map[string][]float32{}}
	for _, describe := range e.describers {
		views, err := describe(ctx, item)
		if err != nil {
			return described, cmp.Or(ctx.Err(), error(&catalog.FileError{Path: item.Name(), Reason: err.Error()}))
		}
		for _, view := range views {
			described.Views[view.Name] = view.Values
		}
	}
	if e.landmarks != nil {
		described.Picture = item.Picture
	}
	return described, nil
}

func (e *Encoders) mainDescriber(ctx context.Context, file *modelfile.File, options EncoderOptions) (describer, error) {
	wanted, known := file.Encoder(modelfile.ForFeatures)
	if options.Features != "" {
		return tableDescriber(options.Features, wanted, file.Model)
	}
	if !known {
		return nil, question.Errorf(question.Invalid,
			"the model was taught on features from a NumPy file, so it cannot read images itself: give `labeler predict` the new images' features with --features")
	}
	enc, err := loadEncoder(ctx, wanted, options)
	return func(ctx context.Context, item catalog.Loose) ([]features.Vector, error) {
		views, frame, err := features.Look(ctx, enc, item.Picture)
		if err != nil || !e.foreground || item.Foreground == nil {
			return views, err
		}
		more, err := item.Foreground(ctx, enc, frame)
		return append(views, more...), err
	}, err
}

func wordsDescriber(ctx context.Context, wanted modelfile.Encoder, options EncoderOptions) (describer, error) {
	name, err := nameFor(wanted, options.WordsModel, "--words-model", encoder.SigLIPID)
	if err != nil {
		return nil, err
	}
	dir, err := encoder.LocateSigLIP(ctx, name, hub.Bar(options.Log))
	if err != nil {
		return nil, err
	}
	enc, err := encoder.LoadSigLIP(dir, encoder.Int8)
	return func(ctx context.Context, item catalog.Loose) ([]features.Vector, error) {
		return features.Encode(ctx, enc, item.Picture)
	}, err
}

// nameFor returns the name or folder of the wanted encoder: the one given with the flag, or else the published one.
func nameFor(wanted modelfile.Encoder, given, flag string, idOf func(string) (string, error)) (string, error) {
	name := cmp.Or(given, wanted.Name)
	if name == "" {
		return "", question.Errorf(question.Invalid, "the model was taught with an encoder of your own (%s): name its folder with %s", wanted.ID, flag)
	}
	id, err := idOf(name)
	if err == nil && id != wanted.ID {
		err = question.Errorf(question.Invalid, "the model was taught with the encoder %s, and %s is another one (%s)", cmp.Or(wanted.Name, wanted.ID), name, id)
	}
	return name, err
}

func loadEncoder(ctx context.Context, wanted modelfile.Encoder, options EncoderOptions) (*encoder.Model, error) {
	name, err := nameFor(wanted, options.Model, "--model", encoder.ID)
	if err != nil {
		return nil, err
	}
	dir, err := encoder.Locate(ctx, name, options.Log)
	if err != nil {
		return nil, err
	}
	if wanted.Precision == catalog.Float32 {
		return encoder.Load(dir, encoder.Float32)
	}
	return encoder.Load(dir, encoder.Int8)
}

// tableDescriber looks items up in features that were made elsewhere. Wanted is empty if the model names no encoder.
func tableDescriber(path string, wanted modelfile.Encoder, taught *model.Model) (describer, error) {
	table, err := features.Open(path)
	if err != nil {
		return nil, err
	}
	if origin, known := features.OriginOf(table); known && wanted.ID != "" && origin.Model != wanted.ID {
		return nil, question.Errorf(question.Invalid, "the features in %s were made by the encoder %s, and the model was taught with %s", path, origin.Model, wanted.ID)
	}
	if err := checkViews(path, table, wanted, taught); err != nil {
		return nil, err
	}
	return func(_ context.Context, item catalog.Loose) ([]features.Vector, error) {
		if views := viewsIn(table, item); views != nil {
			return views, nil
		}
		return nil, question.Errorf(question.NotFound, "the features given with --features have no row for it")
	}, nil
}

// checkViews refuses a table that lacks some of the features that the model reads of its main encoder.
func checkViews(path string, table features.Table, wanted modelfile.Encoder, taught *model.Model) error {
	given := map[string]int{}
	for _, shape := range table.Shapes() {
		given[shape.Name] = shape.Width
	}
	for _, view := range taught.RequiredViews() {
		switch {
		case view.Name == encoder.WordsView || given[view.Name] == view.Width:
		case wanted.ID != "":
			return question.Errorf(question.Invalid, "the model was taught with the encoder %s, and %s does not hold all that it reads of that: "+
				"leave out --features, or give the shards that labeler embed writes. For a model on features of your own, run labeler save FILE --features with those of the project's images",
				cmp.Or(wanted.Name, wanted.ID), path)
		default:
			return question.Errorf(question.Invalid, "the model was taught on %d features an image, and %s has %d: make them as the project's were made", view.Width, path, given[view.Name])
		}
	}
	return nil
}

// viewsIn returns nil for an item that has no row in the table.
func viewsIn(table features.Table, item catalog.Loose) (views []features.Vector) {
	row, found := table.Find(item.Key, item.Name())
	if !found {
		return nil
	}
	for view, shape := range table.Shapes() {
		views = append(views, features.Vector{Name: shape.Name, Values: table.Row(view, row)})
	}
	return views
}
