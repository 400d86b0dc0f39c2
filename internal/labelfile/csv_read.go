package labelfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"labeler/internal/question"
)

// The values of the source and split columns.
const (
	sourceHuman = "human"
	sourceModel = "model"
	sourceMixed = "mixed"
	splitTest   = "test"
	splitPool   = "pool"
)

// csvReader reads a table with a row an image and a column a question.
type csvReader struct {
	*builder
	header    *header
	rows      []record
	bindings  []*binding
	numbers   numberStyle
	ownExport bool // the columns are those that labeler writes

	folder, unnameable, cantTell, source, annotator, labelledAt, split, settled int
}

func readCSV(b *builder, t *table) error {
	h, rows, err := findHeader(t)
	if err != nil {
		return err
	}
	r := &csvReader{
		builder: b, header: h, rows: rows, folder: -1,
		unnameable: h.claim(question.UnnameableName), cantTell: h.claim(columnCantTell), source: h.claim(columnSource),
		annotator: h.claim(columnAnnotator), labelledAt: h.claim(timeColumns...),
		split: h.claim(columnSplit), settled: h.claim(columnSettled),
	}
	r.ownExport = h.claim(columnCapturedAt) >= 0 && r.unnameable >= 0
	b.Format, b.HasSplit, b.exactCase = formatCSV, r.split >= 0, r.ownExport
	b.Exported = r.ownExport
	if r.ownExport {
		h.claim(columnAudit)
	} else {
		r.findFolderColumn()
	}
	if err := r.bindQuestions(); err != nil {
		return err
	}
	if len(r.bindings) == 0 && r.unnameable < 0 {
		return invalid("line %d: no column holds answers; name one with --classes, --slider or --landmarks", h.line)
	}
	var numeric []int
	for _, binding := range r.bindings {
		if binding.Kind != question.Classes {
			numeric = append(numeric, binding.columns...)
		}
	}
	r.numbers = numberStyleOf(t, rows, numeric)
	b.Rows = make([]Row, 0, len(rows))
	for _, record := range rows {
		if err := r.readRow(record); err != nil {
			return errorAt(r.Unit, record.line, err)
		}
	}
	return nil
}

func (r *csvReader) findFolderColumn() {
	hasFolder := func(row record) bool { return strings.ContainsAny(row.cell(r.header.path), `/\`) }
	isQuestion := func(d *draft) bool { return slices.Contains(folderColumns, d.key) }
	if !slices.ContainsFunc(r.rows, hasFolder) && r.find(isQuestion) == nil {
		r.folder = r.header.claim(folderColumns...)
	}
}

func (r *csvReader) readRow(record record) error {
	if len(record.cells) > len(r.header.cells) {
		return invalid("there are %d cells, but the header has %d; a value with the separator in it needs quotes", len(record.cells), len(r.header.cells))
	}
	row := Row{
		Line: record.line, Path: record.cell(r.header.path), Annotator: unguardText(record.cell(r.annotator)),
		Test: strings.EqualFold(record.cell(r.split), splitTest),
	}
	if row.Path == r.header.cell(r.header.path) && slices.Equal(record.cells, r.header.cells) {
		return nil // files joined end to end repeat the header
	}
	if slices.Contains([]string{"total", "totals", "sum", "average", "mean"}, strings.ToLower(strings.TrimSuffix(record.cell(0), ":"))) && !namesImage(row.Path) {
		r.notef("Line %d is left out as a row of totals.", record.line)
		return nil
	}
	if folder := record.cell(r.folder); folder != "" && row.Path != "" {
		row.aliases, row.Path = []string{row.Path}, folder+"/"+row.Path
	}
	var err error
	if row.At, err = parseTime(record.cell(r.labelledAt)); err != nil {
		return r.cellError(record, r.labelledAt, err)
	}
	if row.Settles, err = r.flag(record, r.settled); err != nil {
		return err
	}
	if row.Verdict, err = r.verdict(record); err != nil {
		return err
	}
	return r.add(row)
}

func (r *csvReader) verdict(record record) (verdict question.Verdict, err error) {
	if verdict.Unnameable, err = r.flag(record, r.unnameable); err != nil {
		return verdict, err
	}
	if verdict.Unnameable && strings.EqualFold(record.cell(r.source), sourceModel) {
		verdict.Unnameable = false
		r.modelAnswers++
	}
	cantTell := splitNames(record.cell(r.cantTell))
	for _, b := range r.bindings {
		first := record.cell(b.columns[0])
		filled := slices.ContainsFunc(b.columns, func(column int) bool {
			cell := record.cell(column)
			return cell != "" && (b.Kind == question.Classes || !isMissing(cell))
		})
		if !filled {
			if answer, ok := b.emptyAnswer(cantTell); ok {
				verdict.Answers = append(verdict.Answers, answer)
			}
			continue
		}
		switch byModel, err := r.byModel(record, b); {
		case err != nil:
			return verdict, err
		case byModel:
			r.modelAnswers++
		case strings.EqualFold(first, question.UnnameableName):
			verdict.Unnameable = true
		default:
			answer, err := r.answer(record, b)
			if err != nil {
				return verdict, err
			}
			verdict.Answers = append(verdict.Answers, answer)
		}
	}
	return verdict, nil
}

// emptyAnswer returns what the cant_tell column says of a question whose cells are empty.
func (b *binding) emptyAnswer(cantTell []string) (question.Answer, bool) {
	for _, name := range cantTell {
		if strings.EqualFold(name, b.Name) {
			return b.cantTell(), true
		}
		if point, ok := strings.CutSuffix(name, hiddenMark); ok && b.pointIndex(point) >= 0 {
			return b.landmarks(), true
		} else if b.pointIndex(name) >= 0 {
			return b.cantTell(), true
		}
	}
	return question.Answer{}, false
}

// byModel reports whether a model gave the row's answer to a question.
func (r *csvReader) byModel(record record, b *binding) (bool, error) {
	source := record.cell(b.source)
	if source == "" {
		source = record.cell(r.source)
	}
	hasDoubt := slices.ContainsFunc(b.doubt, func(column int) bool { return !isMissing(record.cell(column)) })
	switch source = strings.ToLower(source); {
	case source == sourceMixed:
		return false, question.Invalidf(columnSource, "the row mixes a person's answers with a model's, and %s does not say which this is", b.Name+suffixSource)
	case source == "" && hasDoubt && !r.ownExport && r.unnameable < 0:
		r.notef("%s comes with confidences. Its answers are read as a person's; a source column with the value model leaves them out.", b.Name)
		return false, nil
	}
	return source == sourceModel || (source == "" && hasDoubt), nil
}

func (r *csvReader) answer(record record, b *binding) (question.Answer, error) {
	switch cell := record.cell(b.columns[0]); b.Kind {
	case question.Classes:
		return b.class(unguardText(cell))
	case question.Slider:
		value, err := r.numbers.parse(cell)
		if err != nil {
			if errors.Is(err, errNotNumber) && b.Min >= b.Max && !b.asked {
				err = fmt.Errorf("%w; correct it, or name the column with --classes", err)
			}
			return question.Answer{}, r.cellError(record, b.columns[0], err)
		}
		return b.number(value)
	}
	answer := b.landmarks()
	for i := range len(b.columns) / 2 {
		point, column, err := r.numbers.parsePoint(record, b.columns[2*i], b.columns[2*i+1])
		if err != nil {
			return answer, question.Invalidf(b.Columns()[2*i+column], "%.80q %v", record.cell(b.columns[2*i+column]), err)
		}
		answer.Points[i] = point
	}
	return answer, nil
}

func (r *csvReader) flag(record record, column int) (bool, error) {
	switch cell := strings.ToLower(record.cell(column)); cell {
	case "true", "1", "1.0", "yes", "y", "x", "wahr", "vrai", question.UnnameableName:
		return true, nil
	case "", "false", "0", "0.0", "no", "n", "falsch", "faux", "na":
		return false, nil
	}
	return false, r.cellError(record, column, invalid("is neither true nor false"))
}

func (r *csvReader) cellError(record record, column int, err error) error {
	return question.Invalidf(r.header.name(column), "%.80q %v", record.cell(column), err)
}

// splitNames reads a cell that lists names, itself a line of CSV with spaces between them.
func splitNames(cell string) []string {
	if cell == "" {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(unguardText(cell)))
	reader.Comma, reader.LazyQuotes = ' ', true
	names, _ := reader.Read() // with lazy quotes, a line of text always reads
	return names
}

// hiddenMark follows a point in the cant_tell column if the answer hides every point, which empty cells cannot show.
const hiddenMark = ":hidden"
