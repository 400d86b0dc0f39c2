package labelfile

import (
	"slices"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

const defaultLandmarksName = "pose"

// binding says where a table holds the answers to one question.
type binding struct {
	*draft
	// columns holds one column, or an x and a y for each point; -1 for a point that the table lacks.
	columns []int
	source  int
	doubt   []int // the columns of confidences or deviations
}

// bindQuestions finds the columns of the known and asked questions. If there are none, the other columns become questions.
func (r *csvReader) bindQuestions() error {
	// Questions that list their points go first, so that one which takes every pair gets only the rest.
	for _, d := range r.drafts {
		if d.Kind != question.Landmarks || len(d.Points) > 0 {
			r.bind(d)
		}
	}
	for _, d := range r.drafts {
		if d.Kind == question.Landmarks && d.grows {
			if err := r.bindFreePoints(d); err != nil {
				return err
			}
		}
		if d.asked && !d.found {
			return question.Invalidf(d.Name, "the file has no column for this; its columns are %s", phrase.List(r.header.cells))
		}
	}
	if len(r.bindings) == 0 || (r.ownExport && !r.hasAsked()) {
		if err := r.inferQuestions(); err != nil {
			return err
		}
	}
	if r.header.twice != "" {
		return invalid("line %d: two columns are named %s", r.header.line, r.header.twice)
	}
	var unread []string
	for _, column := range r.header.free() {
		unread = append(unread, r.header.name(column))
	}
	if len(unread) > 0 {
		r.notef("Columns left out: %s. Name one with --classes or --slider to read it.", phrase.List(unread))
	}
	return nil
}

func (r *csvReader) bind(d *draft) {
	at := slices.IndexFunc(r.bindings, func(b *binding) bool { return b.draft == d })
	b := &binding{draft: d}
	if at >= 0 {
		b = r.bindings[at]
	}
	for _, name := range d.Columns()[len(b.columns):] {
		b.columns = append(b.columns, r.header.claim(name))
	}
	if slices.Max(b.columns) < 0 {
		return
	}
	if at < 0 {
		d.found = true
		b.source = r.header.claim(d.Name + suffixSource)
		r.bindings = append(r.bindings, b)
	}
	for _, name := range append([]string{d.Name}, d.Points...) {
		if column := r.header.claim(name+suffixConfidence, name+suffixSD); column >= 0 {
			b.doubt = append(b.doubt, column)
		}
	}
}

func (r *csvReader) bindFreePoints(d *draft) error {
	points := r.header.freePoints()
	for _, point := range points {
		if _, err := d.point(point); err != nil {
			return err
		}
	}
	if len(points) > 0 {
		r.bind(d)
	}
	return nil
}

// inferQuestions makes a question of each free column that looks like one, in the table's order.
func (r *csvReader) inferQuestions() error {
	points := r.header.freePoints()
	for _, column := range r.header.free() {
		name := r.header.name(column)
		var kind question.Kind
		switch {
		case r.header.claimed[column] || r.describesAnother(column):
		case slices.ContainsFunc(points, func(p string) bool {
			return slices.Contains([]string{columnKey(p + "_x"), columnKey(p + "_y")}, r.header.keys[column])
		}):
			name, kind = r.landmarksName(), question.Landmarks
		default:
			kind = r.inferKind(column)
		}
		if kind == "" {
			continue
		}
		d, err := r.create(name, kind)
		if err != nil {
			return err
		}
		if kind != question.Landmarks {
			r.bind(d)
		} else if err := r.bindFreePoints(d); err != nil {
			return err
		}
	}
	return nil
}

// describesAnother reports whether a column is the source, confidence or deviation of another's answers.
func (r *csvReader) describesAnother(column int) bool {
	return slices.ContainsFunc([]string{suffixSource, suffixConfidence, suffixSD}, func(suffix string) bool {
		stem, ok := strings.CutSuffix(r.header.keys[column], suffix)
		return ok && (slices.Contains(r.header.keys, stem) || slices.Contains(r.header.keys, stem+"_x") || (r.ownExport && suffix == suffixSource))
	})
}

// landmarksName takes the question's name from its NAME_source column, which alone may hold it.
func (r *csvReader) landmarksName() string {
	for _, column := range r.header.free() {
		name, ok := strings.CutSuffix(r.header.name(column), suffixSource)
		if ok && r.ownExport && !slices.Contains(r.header.keys, columnKey(name)) {
			return name
		}
	}
	return defaultLandmarksName
}
