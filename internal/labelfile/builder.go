package labelfile

import (
	"slices"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// builder collects the questions and rows that a format's reader finds.
type builder struct {
	File
	drafts []*draft
	// exactCase keeps apart new classes that differ only in letter case, in files that a program wrote.
	exactCase    bool
	modelAnswers int
}

func build(options ReadOptions, read func(*builder) error) (*File, error) {
	questions := options.Known.Clone()
	for _, q := range options.Asked {
		if _, err := questions.Ensure(q); err != nil {
			return nil, err
		}
	}
	b := &builder{File: File{Unit: "line"}}
	for _, q := range questions {
		d := b.newDraft(q, options.Extend)
		if asked := options.Asked.ByName(q.Name); asked != nil {
			d.asked = true
			d.grows = d.grows || (len(asked.Classes) == 0 && len(asked.Points) == 0 && asked.Min >= asked.Max)
			d.Open = d.Open || (d.Kind == question.Classes && len(d.Classes) == 0)
		}
	}
	if err := read(b); err != nil {
		return nil, err
	}
	return b.finish(len(options.Known))
}

func (b *builder) finish(known int) (*File, error) {
	for i, d := range b.drafts {
		if d.asked && !d.found {
			return nil, question.Invalidf(d.Name, "the file has no such %s question", d.Kind)
		}
		if i < known || d.asked || d.answered {
			b.Questions = append(b.Questions, d.question())
		}
	}
	for _, row := range b.Rows {
		for i := range row.Answers {
			if answer := &row.Answers[i]; answer.Points != nil {
				answer.Points = padPoints(answer.Points, len(b.Questions.ByID(answer.Question).Points))
			}
		}
	}
	if b.modelAnswers > 0 {
		b.notef("Left out as a model's: %s.", phrase.Count(b.modelAnswers, "answer"))
	}
	return &b.File, b.Questions.Validate()
}

func (b *builder) newDraft(q question.Question, grows bool) *draft {
	d := &draft{Question: q, builder: b, key: columnKey(q.Name), grows: grows}
	b.drafts = append(b.drafts, d)
	return d
}

// create adds a question that the file alone defines.
func (b *builder) create(name string, kind question.Kind) (*draft, error) {
	if len(b.drafts) >= question.MaxQuestions {
		return nil, invalid("the file has more than %d questions", question.MaxQuestions)
	}
	q := question.Question{ID: 1, Name: question.CleanName(name), Kind: kind, Open: kind == question.Classes}
	for _, other := range b.drafts {
		q.ID = max(q.ID, other.ID+1)
	}
	d := b.newDraft(q, true)
	d.found = true
	return d, nil
}

// named returns the question that a file names, creating it unless others were asked for, in which case it is nil.
// The kind is empty where the file does not show it, as with "can't tell".
func (b *builder) named(name string, kind question.Kind) (*draft, error) {
	d := b.lookup(name)
	switch {
	case d == nil && b.hasAsked():
		b.notef("The question %.80q is left out.", name)
		return nil, nil
	case d == nil:
		return b.create(name, kind)
	case d.Kind == "":
		d.Kind, d.Open = kind, kind == question.Classes
	case d.Kind != kind && kind != "":
		return nil, question.Invalidf(name, "this is an answer for %s, but the question is for %s", kind, d.Kind)
	}
	d.found = true
	return d, nil
}

func (b *builder) lookup(name string) *draft {
	if d := b.find(func(d *draft) bool { return d.Name == name }); d != nil {
		return d
	}
	key := columnKey(name)
	return b.find(func(d *draft) bool { return d.key == key })
}

func (b *builder) hasAsked() bool {
	return b.find(func(d *draft) bool { return d.asked }) != nil
}

// only returns the question for a format that holds one and does not name it.
func (b *builder) only(kind question.Kind, defaultName string) (*draft, error) {
	candidates := slices.DeleteFunc(slices.Clone(b.drafts), func(d *draft) bool { return d.Kind != kind })
	if slices.ContainsFunc(candidates, func(d *draft) bool { return d.asked }) {
		candidates = slices.DeleteFunc(candidates, func(d *draft) bool { return !d.asked })
	}
	switch len(candidates) {
	case 0:
		return b.create(defaultName, kind)
	case 1:
		candidates[0].found = true
		return candidates[0], nil
	}
	return nil, invalid("the file could answer %s or %s; choose one with --%s NAME", candidates[0].Name, candidates[1].Name, kind)
}

func (b *builder) find(match func(*draft) bool) *draft {
	if i := slices.IndexFunc(b.drafts, match); i >= 0 {
		return b.drafts[i]
	}
	return nil
}

// add keeps a row, unless it says nothing.
func (b *builder) add(row Row) error {
	switch {
	case row.Empty():
		return nil
	case row.Unnameable && len(row.Answers) > 0:
		return question.Invalidf(question.UnnameableName, "the image is marked unnameable, yet has answers")
	case row.Path == "":
		return question.Invalidf(columnPath, "there are answers, but no image is named")
	case len(b.Rows) >= MaxRows:
		return invalid("the file has more than %d labels; split it", MaxRows)
	}
	b.Rows = append(b.Rows, row)
	return nil
}

func (b *builder) notef(format string, args ...any) {
	b.Notes.Addf(format, args...)
}

func padPoints(points []question.Point, n int) []question.Point {
	for len(points) < n {
		points = append(points, question.Point{Hidden: true})
	}
	return points
}
