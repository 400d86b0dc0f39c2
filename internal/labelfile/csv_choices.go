package labelfile

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// Column says what a column of a table becomes.
type Column struct {
	Name     string   `json:"name"`
	Samples  []string `json:"samples" nullable:"false" doc:"Its first few values."`
	Use      string   `json:"use" doc:"image, key, annotator, field, nothing, a kind of question, or detail for one that goes with another column."`
	Question string   `json:"question,omitempty" doc:"The question that it answers."`
	Why      string   `json:"why,omitempty"`
}

// The uses of a column, besides the kinds of question. A user may choose any but UseDetail.
const (
	UseImage     = "image"
	UseKey       = "key" // the field by which a table of fields is joined
	UseAnnotator = "annotator"
	UseField     = "field"
	UseNothing   = "nothing"
	UseDetail    = "detail"
	// useQuestion, followed by a name, gives the column to that question.
	useQuestion = "question:"
)

func detail(why string) Column  { return Column{Use: UseDetail, Why: why} }
func nothing(why string) Column { return Column{Use: UseNothing, Why: why} }

// choice is what a user wants of a column.
type choice struct{ column, use string }

func parseChoices(texts []string) (choices []choice, err error) {
	for _, text := range texts {
		at := strings.Index(text, "="+useQuestion)
		if at < 0 {
			at = strings.LastIndex(text, "=")
		}
		use := text[at+1:]
		uses := []string{UseImage, UseKey, UseAnnotator, UseField, UseNothing}
		for _, kind := range question.Kinds() {
			uses = append(uses, string(kind))
		}
		if at <= 0 || (!slices.Contains(uses, use) && !strings.HasPrefix(use, useQuestion)) {
			return nil, question.Invalidf("column", "write %.80q as NAME=USE, where USE is one of %s, or %sNAME", text, strings.Join(uses, ", "), useQuestion)
		}
		choices = append(choices, choice{text[:at], use})
	}
	return choices, nil
}

// applyChoices claims the columns that the user gave a use. Those for questions are only marked, for bindQuestions.
func (r *csvReader) applyChoices() error {
	h := r.header
	for _, c := range r.choices {
		column := h.find(c.column)
		if column < 0 {
			return question.Invalidf("column", "the table has no column %.80q, or it is chosen twice; its columns are %s", c.column, phrase.List(h.cells))
		}
		name, toQuestion := strings.CutPrefix(c.use, useQuestion)
		switch {
		case toQuestion:
			d := r.lookup(name)
			if d == nil || d.Traits().HasPoints {
				return question.Invalidf("column", "the project has no question %.80q that one column could answer", name)
			}
			if namesake := h.find(d.Name); namesake != column {
				h.use(namesake, nothing("another column answers "+d.Name))
			}
			h.keys[column] = d.key
			r.chosen[column] = d.Kind
		case c.use == UseKey && !r.options.AsFields:
			return question.Invalidf("column", "only a table of fields has a key; add --as-fields")
		case c.use == UseKey:
			r.keys = append(r.keys, column)
			h.use(column, Column{Use: c.use})
		case c.use == UseImage && h.path >= 0:
			return question.Invalidf("column", "only one column can name the images")
		case c.use == UseImage:
			h.path = column
			h.use(column, Column{Use: c.use})
		case c.use == UseAnnotator:
			r.annotator = column
			h.use(column, Column{Use: c.use})
		case c.use == UseField || c.use == UseNothing:
			h.use(column, Column{Use: c.use})
		case r.options.AsFields:
			return question.Invalidf("column", "with --as-fields, no column becomes a question")
		default:
			r.chosen[column] = question.Kind(c.use)
		}
	}
	return nil
}

// describeColumns lists the columns as they have been claimed so far.
func (r *csvReader) describeColumns() {
	const (
		samples  = 3
		searched = 1000
		longest  = 60
	)
	r.Columns = nil
	for i, column := range r.header.uses {
		column.Name = r.header.name(i)
		column.Use = cmp.Or(column.Use, UseNothing)
		filled := 0
		for _, row := range r.rows {
			cell := row.cell(i)
			if cell == "" {
				continue
			}
			if filled++; filled > searched {
				break
			}
			if letters := []rune(cell); len(letters) > longest {
				cell = string(letters[:longest]) + "…"
			}
			if !slices.Contains(column.Samples, cell) {
				if column.Samples = append(column.Samples, cell); len(column.Samples) == samples {
					break
				}
			}
		}
		if column.Name != "" || column.Use != UseNothing {
			column.Samples = append([]string{}, column.Samples...)
			r.Columns = append(r.Columns, column)
		}
	}
}

// expectedColumns are names by which a header can be known, besides those of images.
func (b *builder) expectedColumns() (names []string) {
	if b.options.AsFields {
		names = slices.Clone(b.options.KnownFields)
	}
	for _, c := range b.choices {
		names = append(names, c.column)
	}
	return names
}
