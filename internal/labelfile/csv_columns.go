package labelfile

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

const defaultLandmarksName = "pose"

// binding says where a table holds the answers to one question. A column that it lacks is -1.
type binding struct {
	*draft
	// columns follows Question.Columns, as far as the table has them.
	columns []int
	visible []int // for each point, the column that says whether it is
	doubt   []int // the columns of confidences or deviations

	source, check, annotator, labelledAt int

	flags      bool            // its columns are one a class; see bindFlags
	vouchedFor bool            // the user named it, and so takes its answers for people's
	rounded    bool            // see noticeRounding
	values     map[string]bool // see splitClasses
}

// bindQuestions finds the columns of the known and asked questions. If there are none, the other columns become questions.
func (r *csvReader) bindQuestions() error {
	r.place = r.findPlace()
	r.findPoints()
	if !r.Exported {
		r.claimModelColumns()
	}
	// Questions that list their points go first, so that one which takes every pair gets only the rest.
	for _, d := range r.drafts {
		if !d.Traits().HasPoints || len(d.Points) > 0 {
			if err := r.bind(d); err != nil {
				return err
			}
		}
	}
	for _, d := range r.drafts {
		if d.Traits().HasPoints && d.grows {
			if err := r.bindFreePoints(d); err != nil {
				return err
			}
		}
		if d.Traits().HasClasses && !d.found && !r.Exported {
			r.bindFlags(d)
		}
		if d.asked && !d.found {
			return question.Invalidf(d.Name, "the file has no column for this; its columns are %s", phrase.List(r.header.cells))
		}
	}
	return r.inferQuestions(len(r.bindings) == 0 || (r.Exported && !r.hasAsked()))
}

func (r *csvReader) bind(d *draft) error {
	h := r.header
	at := slices.IndexFunc(r.bindings, func(b *binding) bool { return b.draft == d })
	b := &binding{draft: d, check: -1, vouchedFor: d.asked}
	if at >= 0 {
		b = r.bindings[at]
	}
	for _, name := range d.Columns()[len(b.columns):] {
		column := h.claim(Column{Use: string(d.Kind), Question: d.Name}, name)
		if kind := r.chosen[column]; kind != "" && kind != d.Kind {
			return question.Invalidf(d.Name, "the project asks this as %s, not as %s", d.Kind, kind)
		}
		b.columns = append(b.columns, column)
		b.vouchedFor = b.vouchedFor || r.chosen[column] != ""
	}
	if slices.Max(b.columns) < 0 {
		return nil
	}
	about := detail("goes with " + d.Name)
	if at < 0 {
		d.found = true
		b.source = h.claim(about, d.Name+question.SourceSuffix)
		if r.Exported {
			b.check = r.claimDetail(about, d.Name+suffixCheck)
		}
		b.annotator = r.claimDetail(about, d.Name+suffixAnnotator)
		b.labelledAt = r.claimDetail(about, d.Name+suffixLabelledAt)
		r.bindings = append(r.bindings, b)
	}
	for _, name := range append([]string{d.Name}, d.Points...) {
		if column := r.claimDetail(about, name+question.SDSuffix); column >= 0 && r.unnameable >= 0 {
			b.doubt = append(b.doubt, column)
		}
		for _, suffix := range confidenceSuffixes {
			column := h.find(name + suffix)
			if column < 0 || r.isWanted(column) || (suffix == "_score" && !r.holdsChances(column)) {
				continue
			}
			if h.use(column, about); r.unnameable >= 0 || r.holdsChances(column) {
				b.doubt = append(b.doubt, column)
			}
		}
	}
	for _, point := range d.Points[len(b.visible):] {
		b.visible = append(b.visible, r.claimDetail(about, r.visibilityColumns(point)...))
	}
	return nil
}

// dropAbsentPoints leaves unanswered the last points, if the table has no columns for them.
func (r *csvReader) dropAbsentPoints(b *binding) {
	for n := len(b.columns); n > 2 && b.columns[n-1] < 0 && b.columns[n-2] < 0; n -= 2 {
		b.columns = b.columns[:n-2]
	}
	for i, point := range b.Points[:len(b.columns)/2] {
		if b.columns[2*i] < 0 {
			r.notef("%s: the file has no columns for %q, which is read as not visible.", b.Name, point)
		}
	}
}

func (r *csvReader) bindFreePoints(d *draft) error {
	points := r.freePoints()
	for _, point := range points {
		if _, err := d.point(point.name); err != nil {
			return err
		}
	}
	if len(points) == 0 {
		return nil
	}
	return r.bind(d)
}

// inferQuestions gives a use to each free column, in the table's order. Unless all is set, only chosen ones become questions.
func (r *csvReader) inferQuestions(all bool) error {
	h := r.header
	var unread []string
	for _, column := range h.free() {
		if !h.isFree(column) || (r.chosen[column] == "" && r.describesAnother(column)) {
			continue
		}
		use := Column{Use: string(r.chosen[column])}
		if use.Use == "" {
			use = r.inferUse(column)
		}
		kind := question.Kind(use.Use)
		switch {
		case use.Use == UseNothing || use.Use == UseField:
			h.use(column, use)
		case !all && r.chosen[column] == "":
			unread = append(unread, h.name(column))
			h.use(column, nothing("none of the questions"))
		default:
			if err := r.addQuestion(column, kind); err != nil {
				return err
			}
			h.uses[column].Why = use.Why
		}
	}
	if len(unread) > 0 {
		r.notef("Columns left out: %s. Name one with --classes or --slider to read it.", phrase.List(unread))
	}
	for _, b := range r.bindings {
		if b.Traits().HasPoints {
			r.dropAbsentPoints(b)
		}
	}
	return nil
}

func (r *csvReader) addQuestion(column int, kind question.Kind) error {
	if !kind.Traits().HasPoints {
		d, err := r.create(r.header.name(column), kind)
		if err != nil {
			return err
		}
		return r.bind(d)
	}
	if !r.isCoordinate(column) {
		return question.Invalidf(r.header.name(column), "a point needs two columns, such as nose_x and nose_y")
	}
	name := r.landmarksName()
	if d := r.lookup(name); d != nil {
		return question.Invalidf(d.Name, "there is no point for the column %.80q; correct it, or add it with --extend", r.header.name(column))
	}
	d, err := r.create(name, kind)
	if err != nil {
		return err
	}
	return r.bindFreePoints(d)
}

// describesAnother reports whether a column says something of another's answers, such as their source or confidence.
func (r *csvReader) describesAnother(column int) bool {
	h := r.header
	suffixes := slices.Concat([]string{question.SourceSuffix, question.SDSuffix, suffixAnnotator, suffixLabelledAt}, confidenceSuffixes)
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		stem, ok := strings.CutSuffix(h.keys[column], suffix)
		if r.Exported {
			return ok && column > r.unnameable
		}
		return ok && (h.has(stem) || h.has(stem+"_x")) && (suffix != "_score" || r.holdsChances(column))
	}) || slices.ContainsFunc(r.points, func(p pointColumns) bool { return slices.Contains(p.visibility, h.keys[column]) })
}

// landmarksName takes the question's name from its NAME_source column, which alone may hold it.
func (r *csvReader) landmarksName() string {
	for _, column := range r.header.free() {
		for _, suffix := range []string{question.SourceSuffix, suffixAnnotator} {
			name, ok := strings.CutSuffix(r.header.name(column), suffix)
			if ok && r.Exported && !r.header.has(columnKey(name)) {
				return name
			}
		}
	}
	return cmp.Or(r.table.landmarksName, defaultLandmarksName)
}
