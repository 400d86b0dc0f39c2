package labelfile

import (
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"
	"slices"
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
	for _, record := range rows {
		if slices.ContainsFunc(layout.likelihoods, func(column int) bool { return !isMissing(record.cell(column)) }) {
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
	if blank := len(rows) - len(b.Rows) - b.modelAnswers; blank > 0 {
		b.notef("Left out as not labelled: %s with no points.", phrase.Count(blank, "frame"))
	}
	return nil
}

func readDLCHeader(t *table, d *draft) (dlcLayout, error) {
	parts, coords := t.records[dlcHeaderRow(t, dlcBodyParts)], t.records[dlcHeaderRow(t, dlcCoords)]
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

// writeDeepLabCut marks a model's rows as DeepLabCut does, by their likelihoods.
func writeDeepLabCut(c *Content, w io.Writer) error {
	q := &c.Questions[0]
	coords := []string{"x", "y", dlcLikelihood}[:pick(c.Predictions, 3, 2)]
	header := [][]string{{dlcScorer}, {dlcIndividuals}, {dlcBodyParts}, {dlcCoords}}
	for _, point := range q.Points {
		animal := cmp.Or(q.Individuals[point], dlcSingle)
		if animal != dlcSingle {
			point = strings.TrimPrefix(point, animal+"_")
		}
		for _, coord := range coords {
			header[0] = append(header[0], guardText(cmp.Or(c.SoleAnnotator, dlcTeam)))
			header[1] = append(header[1], guardText(animal))
			header[2] = append(header[2], guardText(point))
			header[3] = append(header[3], coord)
		}
	}
	if len(q.Individuals) == 0 {
		header = slices.Delete(header, 1, 2)
	}
	writer := csv.NewWriter(w)
	if err := writer.WriteAll(header); err != nil {
		return err
	}
	prefix := dlcPrefix(c.Location)
	var row []string
	err := c.Entries(func(e *Entry) error {
		answer, source := e.answer(q.ID)
		if source == "" || LeavesCellsEmpty(answer.Answer) {
			return nil
		}
		row = append(row[:0], guardPath(prefix+e.Path+e.Image.Suffix()))
		for i := range q.Points {
			p := answer.Point(i)
			row = append(row, pick(p.Hidden, "", formatNumber(p.X)), pick(p.Hidden, "", formatNumber(p.Y)))
			if c.Predictions {
				row = append(row, pick(source == sourceModel, formatNumber(pointConfidence(answer, i)), ""))
			}
		}
		return writer.Write(row)
	})
	writer.Flush()
	return cmp.Or(err, writer.Error())
}

// dlcPrefix leads from the root of a DeepLabCut project to an image folder that lies within its labeled-data.
func dlcPrefix(folder string) string {
	folder = "/" + filepath.ToSlash(folder) + "/"
	if at := strings.LastIndex(folder, "/"+dlcFolder+"/"); at >= 0 {
		return folder[at+1:]
	}
	return ""
}
