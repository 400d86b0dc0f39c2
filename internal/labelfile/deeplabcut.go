package labelfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// The words of DeepLabCut's header, whose rows are scorer, (individuals,) bodyparts and coords.
const (
	dlcScorer      = "scorer"
	dlcIndividuals = "individuals"
	dlcBodyParts   = "bodyparts"
	dlcCoords      = "coords"
	dlcLikelihood  = "likelihood"
	dlcFolder      = "labeled-data"
	// dlcSingle is the individual of the parts that belong to no animal.
	dlcSingle = "single"
	// dlcTeam is the scorer of an export that holds several people's labels.
	dlcTeam = "labeler"
)

// dlcHeaderRow returns the position of a header row, or -1.
func dlcHeaderRow(t *table, name string) int {
	return slices.IndexFunc(t.top(), func(r record) bool { return columnKey(r.cell(0)) == name })
}

func isDeepLabCut(t *table) bool {
	return slices.ContainsFunc(t.top(), func(r record) bool {
		last := r.cell(len(r.cells) - 1)
		return len(r.cells) > 2 && (columnKey(r.cell(0)) == dlcCoords || columnKey(last) == dlcCoords) && slices.ContainsFunc(r.cells, func(cell string) bool { return columnKey(cell) == "y" })
	})
}

// dlcLayout says which columns hold what.
type dlcLayout struct {
	pathColumns, width int
	points             map[int][2]int // the x and y columns, by position in the question
	likelihoods        []int
	reach              int // how many of the question's points the file has room for
}

func readDeepLabCut(b *builder, t *table) error {
	if dlcHeaderRow(t, dlcBodyParts) < 0 || dlcHeaderRow(t, dlcCoords) < 0 {
		return invalid("the first column of a DeepLabCut file must start with scorer, bodyparts and coords, and go on with the images")
	}
	d, err := b.only(question.Landmarks, defaultLandmarksName)
	if err != nil {
		return err
	}
	b.Format = formatDeepLabCut
	b.pointsInBox = true
	layout, err := readDLCHeader(t, d)
	if err != nil {
		return errorAt(b.Unit, t.records[dlcHeaderRow(t, dlcCoords)].line, err)
	}
	var scorer string
	if at := dlcHeaderRow(t, dlcScorer); at >= 0 {
		scorer = unguardText(t.records[at].cell(layout.pathColumns))
	}
	rows := t.records[dlcHeaderRow(t, dlcCoords)+1:]
	var columns []int
	for _, pair := range layout.points {
		columns = append(columns, pair[:]...)
	}
	numbers := numberStyleOf(t, rows, columns)
	before := len(b.Rows) + b.modelAnswers
	for _, record := range rows {
		if layout.byModel(record, scorer) {
			b.modelAnswers++
			continue
		}
		row, err := layout.read(record, d, numbers)
		if row.Annotator = pick(scorer == dlcTeam, "", scorer); err == nil {
			err = b.add(row)
		}
		if err != nil {
			return errorAt(b.Unit, record.line, err)
		}
	}
	if blank := before + len(rows) - len(b.Rows) - b.modelAnswers; blank > 0 {
		b.notef("Left out as not labelled: %s with no points.", phrase.Count(blank, "frame"))
	}
	return nil
}

func readDLCHeader(t *table, d *draft) (dlcLayout, error) {
	parts := t.records[dlcHeaderRow(t, dlcBodyParts)]
	coords := t.records[dlcHeaderRow(t, dlcCoords)]
	layout := dlcLayout{pathColumns: 1, width: max(len(coords.cells), len(t.records[0].cells)), points: map[int][2]int{}}
	for layout.pathColumns < len(coords.cells) && coords.cell(layout.pathColumns) == "" {
		layout.pathColumns++
	}
	// Each animal of several gets points of its own.
	var individuals record
	several := false
	if at := dlcHeaderRow(t, dlcIndividuals); at >= 0 {
		individuals = t.records[at]
		animals := slices.DeleteFunc(slices.Clone(individuals.cells[1:]), func(name string) bool { return name == "" || name == dlcSingle })
		several = len(slices.Compact(animals)) > 1
	}
	for column := layout.pathColumns; column < layout.width; column++ {
		coord := columnKey(coords.cell(column))
		if coord == dlcLikelihood {
			layout.likelihoods = append(layout.likelihoods, column)
			continue
		}
		name := unguardText(parts.cell(column))
		if coord != "x" && coord != "y" {
			d.builder.notef("Column %d is left out, since it is neither an x nor a y.", column+1)
			continue
		}
		if coord != "x" || columnKey(coords.cell(column+1)) != "y" || !slices.Contains([]string{"", name}, unguardText(parts.cell(column+1))) {
			return layout, invalid("column %d: each body part needs an x and then a y", column+1)
		}
		animal := question.CleanName(unguardText(individuals.cell(column)))
		if several && animal != "" && animal != dlcSingle {
			name = animal + "_" + name
		}
		point, err := d.point(name)
		if err != nil {
			return layout, err
		}
		if _, twice := layout.points[point]; twice {
			return layout, invalid("the body part %q comes twice", name)
		}
		layout.points[point] = [2]int{column, column + 1}
		layout.reach = max(layout.reach, point+1)
		if animal != "" {
			if d.Individuals == nil {
				d.Individuals = map[string]string{}
			}
			d.Individuals[d.Points[point]] = animal
		}
		column++
	}
	return layout, nil
}

func (l dlcLayout) read(record record, d *draft, numbers numberStyle) (Row, error) {
	if len(record.cells) > l.width {
		return Row{}, invalid("there are %d cells, but the header has %d", len(record.cells), l.width)
	}
	row := Row{Line: record.line, Path: strings.Join(record.cells[:min(l.pathColumns, len(record.cells))], "/")}
	answer := d.none(l.reach)
	for i, name := range d.Points {
		pair, ok := l.points[i]
		if !ok {
			continue
		}
		point, axis, err := numbers.parsePoint(record, pair[0], pair[1])
		if err != nil {
			return row, question.Invalidf(name+" "+"xy"[axis:axis+1], "%.80q %v", record.cell(pair[axis]), err)
		}
		answer.Points[i] = point
	}
	// DeepLabCut lists every extracted frame, so one without points has not been labelled yet.
	if !LeavesCellsEmpty(answer) {
		row.Answers = question.Answers{answer}
	}
	return row, nil
}

// writeDeepLabCut writes labels by their images' names, and every frame of a video by its number, as an analysis.
func writeDeepLabCut(c *Content, w io.Writer) error {
	table := newDLCTable(c, w)
	name := dlcImageNamer(c)
	err := c.Entries(func(e *Entry) error {
		if c.EveryFrame && e.Image.Kind == question.Frame {
			return table.add(strconv.Itoa(e.Image.Frame), e)
		}
		if answer, source := e.answer(c.Questions[0].ID); source == "" || LeavesCellsEmpty(answer.Answer) {
			return nil
		}
		return table.add(name(e), e)
	})
	return cmp.Or(err, table.flush())
}

// dlcTable writes one file. A failed write shows in flush.
type dlcTable struct {
	content *Content
	scorer  string
	out     io.Writer
	writer  *csv.Writer
	row     []string
}

func newDLCTable(c *Content, w io.Writer) *dlcTable {
	t := &dlcTable{content: c, scorer: cmp.Or(c.SoleAnnotator, dlcTeam), out: w, writer: csv.NewWriter(w)}
	q := &c.Questions[0]
	header := [][]string{{dlcScorer}, {dlcIndividuals}, {dlcBodyParts}, {dlcCoords}}
	for _, point := range q.Points {
		animal := cmp.Or(q.Individuals[point], dlcSingle)
		if animal != dlcSingle {
			point = strings.TrimPrefix(point, animal+"_")
		}
		for _, coord := range []string{"x", "y", dlcLikelihood}[:pick(c.Predictions, 3, 2)] {
			header[0] = append(header[0], guardText(t.scorer))
			header[1] = append(header[1], guardText(animal))
			header[2] = append(header[2], guardText(point))
			header[3] = append(header[3], coord)
		}
	}
	if len(q.Individuals) == 0 {
		header = slices.Delete(header, 1, 2)
	}
	_ = t.writer.WriteAll(header)
	return t
}

// add gives a person's point the likelihood 1, which a model's never has.
func (t *dlcTable) add(index string, e *Entry) error {
	q := &t.content.Questions[0]
	answer, source := e.answer(q.ID)
	t.row = append(t.row[:0], guardPath(index))
	for i := range q.Points {
		p := answer.Point(i)
		t.row = append(t.row, pick(p.Hidden, "", formatNumber(p.X)), pick(p.Hidden, "", formatNumber(p.Y)))
		if t.content.Predictions {
			t.row = append(t.row, formatNumber(pick(source == sourceHuman && !p.Hidden, 1, min(pointConfidence(answer, i), 0.9999))))
		}
	}
	return t.writer.Write(t.row)
}

func (t *dlcTable) flush() error {
	t.writer.Flush()
	return t.writer.Error()
}

// store is for a table that was written to a buffer.
func (t *dlcTable) store(name string, store storeFile) error {
	if err := t.flush(); err != nil {
		return err
	}
	return store(name, t.out.(*bytes.Buffer).Bytes())
}

// byModel says that a row has a likelihood which no person's point has. DeepLabCut's own networks can reach 1.
func (l dlcLayout) byModel(r record, scorer string) bool {
	return slices.ContainsFunc(l.likelihoods, func(column int) bool {
		likelihood := strings.TrimSuffix(r.cell(column), ".0")
		byPerson := likelihood == "1" || likelihood == "0" && isMissing(r.cell(column-1))
		return !isMissing(likelihood) && (!byPerson || strings.HasPrefix(scorer, "DLC") || strings.HasPrefix(scorer, "DeepCut"))
	})
}

// dlcPrefix leads from the root of a DeepLabCut project to an image folder that lies within its labeled-data.
func dlcPrefix(folder string) string {
	folder = "/" + filepath.ToSlash(folder) + "/"
	if at := strings.LastIndex(folder, "/"+dlcFolder+"/"); at >= 0 {
		return folder[at+1:]
	}
	return ""
}
