package results

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"labeler/internal/fields"
	"labeler/internal/labelfile"
	"labeler/internal/phrase"
	"labeler/internal/question"
	"labeler/internal/stats"
)

// Table is the answer to a query.
type Table struct {
	By    []string `json:"by" nullable:"false"`
	Per   string   `json:"per" enum:"image,event"`
	Rows  []Row    `json:"rows" nullable:"false"`
	Notes []string `json:"notes" nullable:"false"`
}

// Row is one estimate.
type Row struct {
	Question string   `json:"question"`
	Answer   string   `json:"answer" doc:"The class or tag. It is empty for a slider."`
	Unit     string   `json:"unit,omitempty"`
	Group    []string `json:"group" nullable:"false" doc:"A value for each field grouped by."`
	Size
	Estimate *stats.Band `json:"estimate,omitempty" doc:"A count or a mean, with its 95% interval. It is absent for a slider on which no image of the group has a value."`
	Share    *stats.Band `json:"share,omitempty" doc:"The count over the group's images or events."`
}

// Size is how large a group is, and how much of it people have answered.
type Size struct {
	Images   int `json:"images"`
	Events   int `json:"events,omitempty"`
	Labelled int `json:"labelled" doc:"Images that need no answer to the question, audits included."`
	Audits   int `json:"audits"`
}

// units is what a count is a share of.
func (s Size) units() float64 {
	if s.Events > 0 {
		return float64(s.Events)
	}
	return float64(s.Images)
}

// Table estimates every class, tag and slider that a query asks for, in every group.
func (s *Study) Table(ctx context.Context, query Query) (*Table, error) {
	questions, err := query.questions(s.ledger.Questions())
	if err != nil {
		return nil, err
	}
	g, err := s.group(query)
	if err != nil {
		return nil, err
	}
	rows := 0
	for i := range questions {
		rows += g.Groups * max(1, len(questions[i].LiveClasses()))
	}
	if rows > maxRows {
		return nil, question.Invalidf("by", "that makes %d rows, and %d is the most; group by fewer fields, or choose one question", rows, maxRows)
	}
	table := &Table{By: append([]string{}, g.by...), Per: PerImage, Rows: make([]Row, 0, rows), Notes: s.notes()}
	if g.Events != nil {
		table.Per = PerEvent
	}
	for i := range questions {
		survey, err := s.survey(ctx, questions[i:], false)
		if err != nil {
			return nil, err
		}
		table.add(survey, g, survey.Estimate(s.model.Design, g.Grouping))
	}
	return table, nil
}

func (t *Table) add(survey *Survey, g groups, estimates Estimates) {
	q := survey.question
	sizes := survey.sizes(g.Grouping)
	for outcome, answer := range survey.answers() {
		for group, values := range g.values {
			row := Row{Question: q.Name, Answer: answer, Unit: q.Unit, Group: values, Size: sizes[group]}
			if estimate := estimates[group][outcome]; !math.IsNaN(estimate.Value) {
				row.Estimate = &estimate
			}
			if q.Traits().HasClasses {
				row.Share = new(row.Estimate.Times(1 / row.units()))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	unaudited := 0
	for _, size := range sizes {
		if size.Audits == 0 && size.Labelled < size.Images {
			unaudited++
		}
	}
	if unaudited > 0 && len(t.By) == 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("%s has no audits yet, so its intervals span all that is possible.", q.Name))
	} else if unaudited > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("%s has no audits in %s, whose intervals span all that is possible.", q.Name, phrase.Count(unaudited, "group")))
	}
}

// answers names the outcomes.
func (s *Survey) answers() (names []string) {
	if !s.question.Traits().HasClasses {
		return []string{""}
	}
	for _, class := range s.classes {
		names = append(names, class.Name)
	}
	return names
}

func (s *Survey) sizes(grouping Grouping) []Size {
	sizes := make([]Size, grouping.Groups)
	for position, group := range grouping.GroupOf {
		sizes[group].Images++
		if s.items[position].known {
			sizes[group].Labelled++
		}
		if s.items[position].audit {
			sizes[group].Audits++
		}
	}
	for _, event := range grouping.Events {
		sizes[grouping.GroupOf[event[0]]].Events++
	}
	return sizes
}

// notes say what the results leave out, or cannot vouch for.
func (s *Study) notes() []string {
	notes := []string{}
	progress := s.images.Progress()
	if unread := progress.Images - len(s.ids); unread > 0 {
		notes = append(notes, fmt.Sprintf("Left out as not read yet: %s.", phrase.Count(unread, "file")))
	}
	if progress.Missing > 0 {
		notes = append(notes, fmt.Sprintf("Left out, since the file is gone: %s.", phrase.Count(progress.Missing, "image")))
	}
	if slices.ContainsFunc(s.ids, s.isFrame) {
		notes = append(notes, "Of a video, only the frames that were sampled or added count. `labeler predict` answers for every frame.")
	}
	batches := s.model.Design.Batches
	audited := make([]bool, batches.Len())
	unlabelled := make([]int, batches.Len())
	unseen := 0
	for _, id := range s.ids {
		label := s.ledger.Consensus(id)
		audited[batches.Of(id)] = audited[batches.Of(id)] || label.Purpose == question.Audit
		if label.Labels == 0 {
			unlabelled[batches.Of(id)]++
			if !s.model.Knows(id) {
				unseen++
			}
		}
	}
	for index := range audited {
		if len(audited) > 1 && !audited[index] && unlabelled[index] > 0 {
			notes = append(notes, fmt.Sprintf("Batch %d has no audits yet, so the intervals allow any answer for its %s.", index+1, phrase.Count(unlabelled[index], "unlabelled image")))
		}
	}
	if unseen > 0 {
		notes = append(notes, fmt.Sprintf("The intervals allow any answer for %s without features.", phrase.Count(unseen, "image")))
	}
	return notes
}

func (s *Study) isFrame(id question.ImageID) bool {
	image, _ := s.images.Image(id)
	return image.Kind == question.Frame
}

// WriteCSV writes a line for each row. Per event, a last column counts each group's events.
func (t *Table) WriteCSV(w io.Writer) error {
	header := slices.Concat([]string{"question", "answer"}, t.By, []string{"images", "estimate", "low", "high"})
	if t.Per == PerEvent {
		header = append(header, "events")
	}
	return labelfile.WriteTable(w, header, func(yield func([]labelfile.Cell) bool) {
		for _, row := range t.Rows {
			if !yield(t.cellsOf(row)) {
				return
			}
		}
	})
}

func (t *Table) cellsOf(row Row) []labelfile.Cell {
	cells := []labelfile.Cell{labelfile.Text(row.Question), labelfile.Text(row.Answer)}
	for i, value := range row.Group {
		if t.By[i] == fields.Month && isMonth(value) {
			cells = append(cells, labelfile.Date(value))
		} else {
			cells = append(cells, labelfile.Text(value))
		}
	}
	cells = append(cells, labelfile.Number(float64(row.Images)))
	if row.Estimate == nil {
		cells = append(cells, labelfile.Cell{}, labelfile.Cell{}, labelfile.Cell{})
	} else {
		cells = append(cells, rounded(row.Estimate.Value), rounded(row.Estimate.Low), rounded(row.Estimate.High))
	}
	if t.Per == PerEvent {
		cells = append(cells, labelfile.Number(float64(row.Events)))
	}
	return cells
}

// rounded drops the digits that only arithmetic made.
func rounded(value float64) labelfile.Cell {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64)
	return labelfile.Number(value)
}
