package labelfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"labeler/internal/question"
)

// readAnswers adds the rows that a record gives: one as a rule, and more where its answers are not all one person's.
func (r *csvReader) readAnswers(record record, row Row) (err error) {
	if row.Unnameable, err = r.flag(record, r.unnameable); err != nil {
		return err
	}
	// What someone changed among a model's answers is not the word of the row's annotator.
	correction := row.anonymous()
	if row.Unnameable && r.rowByModel(record) {
		row.Unnameable = false
		if correction.Unnameable = r.correctsToUnnameable(record); !correction.Unnameable {
			r.modelAnswers++
		}
	}
	cantTell := splitNames(record.cell(r.cantTell))
	for _, b := range r.bindings {
		if !b.isFilled(record) {
			if answer, ok := b.emptyAnswer(cantTell); ok {
				row.Answers = append(row.Answers, answer)
			}
			continue
		}
		byModel, err := r.byModel(record, b)
		if err != nil {
			return err
		}
		target := &row
		if r.isCorrection(record, b) {
			target = &correction
		} else if byModel {
			r.modelAnswers++
			continue
		}
		if err := r.readAnswer(record, b, target); err != nil {
			return err
		}
	}
	if err := r.addByAuthor(row, func(q question.QuestionID) (string, string) {
		b := r.bindings[slices.IndexFunc(r.bindings, func(b *binding) bool { return b.ID == q })]
		return unguardText(record.cell(b.annotator)), record.cell(b.labelledAt)
	}); err != nil {
		return err
	}
	return r.add(correction)
}

func (b *binding) isFilled(record record) bool {
	return slices.ContainsFunc(b.columns, func(column int) bool {
		cell := record.cell(column)
		return cell != "" && (b.Traits().HasClasses || !isMissing(cell))
	})
}

// emptyAnswer returns what the cant_tell column says of a question whose cells are empty.
func (b *binding) emptyAnswer(cantTell []string) (question.Answer, bool) {
	for _, name := range cantTell {
		name, hidden := strings.CutSuffix(name, hiddenMark)
		switch {
		case !strings.EqualFold(name, b.Name) && b.pointIndex(name) < 0:
		case !hidden:
			return b.cantTell(), true
		default:
			return b.none(len(b.columns) / 2), true
		}
	}
	return question.Answer{}, false
}

func (r *csvReader) readAnswer(record record, b *binding, row *Row) error {
	if b.flags {
		return r.readFlags(record, b, row)
	}
	first := unguardText(record.cell(b.columns[0]))
	if strings.EqualFold(first, question.UnnameableName) {
		row.Unnameable = true
		return nil
	}
	var answer question.Answer
	var err error
	switch names := r.splitClasses(b, first); {
	case len(names) > 1 && b.Traits().OneClass:
		r.leaveOut(row, "%s", severalAnswers(len(names), b.Name))
		return nil
	case len(names) > 1:
		answer, err = b.classes(names)
	default:
		var cells []question.Cell
		if cells, err = r.cells(record, b); err == nil {
			answer, err = b.fromCells(cells)
		}
	}
	row.Answers = append(row.Answers, answer)
	return err
}

// cells reads the cells of an answer as text or as numbers, whichever its kind takes.
func (r *csvReader) cells(record record, b *binding) ([]question.Cell, error) {
	cells := make([]question.Cell, len(b.columns))
	for i, column := range b.columns {
		text := record.cell(column)
		if b.Traits().HasClasses {
			cells[i].Text = unguardText(text)
			continue
		}
		if b.Traits().HasPoints && b.hides(record, i/2) {
			continue
		}
		value, err := r.numbers.parse(text)
		if b.Traits().HasPoints && isMissing(text) {
			err = errors.New("leaves the point with one coordinate; give both, or neither")
		}
		if errors.Is(err, errNotNumber) && b.Traits().HasRange && b.Min >= b.Max && !b.asked {
			err = fmt.Errorf("%w; correct it, or name the column with --classes", err)
		}
		if err != nil {
			return nil, question.Invalidf(cmp.Or(r.header.name(column), b.Columns()[i]), "%.80q %v", text, err)
		}
		cells[i] = question.NumberCell(value)
	}
	return cells, nil
}

var (
	listSeparator = regexp.MustCompile(`\s*[|;]\s*`)
	anySeparator  = regexp.MustCompile(`\s*([|;,+&]|\sand\s)\s*`)
	tagSeparator  = regexp.MustCompile(`\s*[|;,]\s*`)
)

// splitClasses returns the names in a cell of another tool's that lists several, such as "deer; hare".
// Since one name may have a comma in it, the parts must be known to be classes.
func (r *csvReader) splitClasses(b *binding, cell string) []string {
	if r.Exported || !b.Traits().HasClasses || (!strings.ContainsAny(cell, "|;,+&") && !strings.Contains(cell, " and ")) || b.ClassByName(cell) != 0 {
		return nil
	}
	split := func(separator *regexp.Regexp) []string {
		return slices.DeleteFunc(separator.Split(cell, -1), func(name string) bool { return name == "" })
	}
	if holdsSeveral(b.Kind) {
		return split(tagSeparator)
	}
	if b.values == nil {
		b.values = map[string]bool{}
		for _, row := range r.rows {
			b.values[foldText(row.cell(b.columns[0]))] = true
		}
	}
	isClass := func(name string) bool { return b.values[foldText(name)] || b.ClassByName(name) != 0 }
	if names := split(listSeparator); len(names) > 1 && (r.table.listsClasses || slices.ContainsFunc(names, isClass)) {
		return names
	}
	if names := split(anySeparator); !slices.ContainsFunc(names, func(name string) bool { return !isClass(name) }) {
		return names
	}
	return nil
}

// splitNames reads a cell that lists names, itself a line of CSV with spaces between them.
func splitNames(cell string) []string {
	if cell == "" {
		return nil
	}
	reader := csv.NewReader(strings.NewReader(unguardText(cell)))
	reader.Comma = ' '
	reader.LazyQuotes = true
	names, _ := reader.Read() // with lazy quotes, a line of text always reads
	return names
}

// hiddenMark follows a name in the cant_tell column if the answer hides every point or gives no tag, which empty cells cannot show.
const hiddenMark = ":hidden"
