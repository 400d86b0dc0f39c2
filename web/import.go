package web

import (
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"labeler/internal/exchange"
	"labeler/internal/labelfile"
	"labeler/internal/question"
	"labeler/templates"
)

const (
	// maxUploadBytes is below the command's limit, since the server has annotators to serve meanwhile.
	maxUploadBytes = 512 << 20
	uploadTimeout  = 30 * time.Minute
)

// ImportQuery is exported only so that huma sees its fields where it is embedded.
type ImportQuery struct {
	DryRun    bool     `query:"dry_run" doc:"Report what would be imported, and store no label."`
	Test      bool     `query:"test" doc:"Import a test set. If the file marks rows as split=test, only those."`
	Extend    bool     `query:"extend" doc:"Let the file add classes and points to the questions, and widen their ranges."`
	Classes   []string `query:"classes,explode" doc:"The name of a column to read as classes. Repeatable."`
	Slider    []string `query:"slider,explode" doc:"The name of a column to read as a slider. Repeatable."`
	Landmarks []string `query:"landmarks,explode" doc:"The name for the question that takes the file's points."`
	Tags      []string `query:"tags,explode" doc:"The name of a column to read as tags. Repeatable."`
	Columns   []string `query:"column,explode" doc:"NAME=USE says what a column becomes: image, key, annotator, field, nothing, a kind of question, or question:NAME. Repeatable."`
	AsFields  bool     `query:"as_fields" doc:"The table's columns describe images; they are not labels."`
	Paths     string   `query:"paths" doc:"FROM=TO says that the file's folder FROM is the folder TO within the image folder. Either may be empty."`
	Units     string   `query:"units" enum:"pixels,fractions,percent" doc:"What coordinates count, if the numbers leave doubt."`
	Preview   bool     `query:"preview" doc:"A dry run that answers a refused file with 200, the refusal as problem, and the columns as far as they were read."`
}

type importUpload struct {
	ImportQuery
	RawBody []byte `contentType:"application/octet-stream"`
}

func (s *Server) importRoutes() {
	s.page(admin, "/import", templates.Import)
	route(s, admin, "POST /import", "Import a label file, sent as the body", s.importFile, func(operation *huma.Operation) {
		operation.MaxBodyBytes, operation.BodyReadTimeout = maxUploadBytes, uploadTimeout
	})
	route(s, admin, "POST /import/folders", "Import the image folder itself: its sub-folders as classes, or the data set that it is", s.importFolders)
}

func (s *Server) importFile(ctx context.Context, in *importUpload) (*reply[*exchange.Report], error) {
	return respond(s.runImport(ctx, in.ImportQuery, func(options labelfile.ReadOptions) (*labelfile.File, error) {
		return labelfile.Parse(in.RawBody, options)
	}))
}

func (s *Server) importFolders(ctx context.Context, in *ImportQuery) (*reply[*exchange.Report], error) {
	return respond(s.runImport(ctx, *in, func(options labelfile.ReadOptions) (*labelfile.File, error) {
		file, err := labelfile.Read(s.project.Catalog.Location(), options)
		if err != nil {
			return file, question.Errorf(question.Invalid, "%v", err) // a bucket, for one, is no folder
		}
		return file, nil
	}))
}

func (s *Server) runImport(ctx context.Context, in ImportQuery, read func(labelfile.ReadOptions) (*labelfile.File, error)) (*exchange.Report, error) {
	images := s.project.Catalog
	if err := images.Check(ctx); err != nil {
		return nil, question.Errorf(question.Unavailable, "%v", err)
	}
	// The scan may have found files, which now need reading.
	defer images.Rescan()
	options := labelfile.ReadOptions{
		Asked: in.asked(), Extend: in.Extend, Columns: in.Columns, AsFields: in.AsFields, Paths: in.Paths, Units: labelfile.Units(in.Units),
	}
	exchange.OfferFields(&options, images.CurrentFields())
	var file *labelfile.File
	report, err := exchange.Import(ctx, s.project.DB, images, func(known question.Questions) (_ *labelfile.File, err error) {
		options.Known = known
		file, err = read(options)
		return file, err
	}, exchange.ImportOptions{Test: in.Test, DryRun: in.DryRun || in.Preview, Person: personOf(ctx).ID})
	if in.Preview && file != nil && question.CodeOf(err) == question.Invalid {
		return &exchange.Report{Format: file.Format, DryRun: true, Columns: file.Columns, Problem: err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	report.WarnOfLeaks(ctx, s.project.DB, s.progress.Likeness)
	return report, s.project.Refresh(ctx)
}

func (in ImportQuery) asked() (questions question.Questions) {
	add := func(kind question.Kind, names []string) {
		for _, name := range names {
			questions.Add(question.Question{Name: question.CleanName(name), Kind: kind})
		}
	}
	add(question.Classes, in.Classes)
	add(question.Slider, in.Slider)
	add(question.Landmarks, in.Landmarks)
	add("tags", in.Tags)
	return questions
}
