package labelfile

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"labeler/internal/question"
)

// This file tells a model's answers in a table from people's.

var (
	predictionColumn = regexp.MustCompile(`(^|_)(pred|preds|predicted|predictions?|top_?\d|detections|model|ai|cv)(_|\d|$)`)
	confidenceColumn = regexp.MustCompile(`^((max|top_?\d?|model|ai|cv|class|detection|classification|pred|predicted|prediction)_?)*(conf|confidence|score|prob|proba|probability|likelihood|softmax)(_?(score|\d))?$`)
	modelName        = regexp.MustCompile(`(?i)^(model|machine|ai|auto|automatic|predicted|prediction|computer vision|megadetector.*|speciesnet.*|deepfaune.*|yolo.*)$`)
)

var confidenceSuffixes = []string{question.ConfidenceSuffix, "_conf", "_score", "_prob", "_probability", "_likelihood", ".score"}

func errModelOutput(column string) error {
	return invalid("the column %.80q looks like a model's output, and a model's answers are never taken for labels; if people gave or checked them, say so with --column %[1]q=classes (or slider, or landmarks)", column)
}

// holdsChances reports whether a column holds numbers such as a model gives for how sure it is.
// People write whole numbers or words.
func (r *csvReader) holdsChances(column int) bool {
	most := pick(strings.Contains(r.header.keys[column], "score"), 1.0, 100)
	fractional := false
	for _, row := range r.rows {
		cell := strings.TrimSuffix(row.cell(column), "%")
		if isMissing(cell) || cell == r.header.cell(column) {
			continue
		}
		value := parseFinite(strings.Replace(cell, ",", ".", 1))
		if !(value >= 0 && value <= most) {
			return false
		}
		fractional = fractional || value != math.Trunc(value)
	}
	return fractional
}

// claimModelColumns sets aside the columns that hold a model's answers and confidences.
func (r *csvReader) claimModelColumns() {
	h := r.header
	for _, column := range h.free() {
		key := h.keys[column]
		switch {
		case r.isWanted(column) || r.describesAnother(column) || r.isCoordinate(column) || r.table.hints[key] != "" || fieldColumn.MatchString(key):
		case confidenceColumn.MatchString(key):
			// A score with no classes beside it is itself the answer.
			if r.holdsChances(column) && (key != "score" || r.hasWords()) {
				r.confidence = append(r.confidence, column)
				h.use(column, detail("a model's confidence"))
			}
		case predictionColumn.MatchString(key) && key != "model":
			r.modelColumn = cmp.Or(r.modelColumn, h.name(column))
			h.use(column, nothing("a model's answers"))
		}
	}
	// The confidences go with the predictions, if the table has those apart.
	if r.modelColumn != "" {
		r.confidence = nil
	}
	r.claimClassChances()
}

func (r *csvReader) hasWords() bool {
	return slices.ContainsFunc(r.header.free(), func(column int) bool { return r.inferUse(column).Use == string(question.Classes) })
}

// claimClassChances finds a classifier's table with a column a class, whose rows add up to one.
func (r *csvReader) claimClassChances() {
	columns := slices.DeleteFunc(r.header.free(), func(column int) bool {
		return r.isWanted(column) || r.isCoordinate(column) || !r.holdsChances(column)
	})
	if len(columns) < 2 || slices.ContainsFunc(r.rows, func(row record) bool {
		sum := 0.0
		for _, column := range columns {
			sum += parseFinite(row.cell(column))
		}
		return !(math.Abs(sum-1) < 0.02)
	}) {
		return
	}
	for _, column := range columns {
		r.header.use(column, detail("a model's chance of one class"))
	}
	r.modelColumn = cmp.Or(r.modelColumn, r.header.name(columns[0]))
	r.confidence = append(r.confidence, columns[0])
}

func (r *csvReader) rowByModel(record record) bool {
	return isModel(record.cell(r.source)) || (!r.Exported && r.source < 0 && isModel(record.cell(r.annotator)))
}

func isModel(name string) bool {
	return name != "" && name != sourceHuman && modelName.MatchString(name)
}

// byModel reports whether a model gave the row's answer to a question.
func (r *csvReader) byModel(record record, b *binding) (bool, error) {
	source := strings.ToLower(cmp.Or(record.cell(b.source), record.cell(r.source)))
	filled := func(column int) bool { return !isMissing(record.cell(column)) }
	switch {
	case source == sourceMixed && b.check < 0:
		return false, question.Invalidf(columnSource, "the row mixes a person's answers with a model's, and %s does not say which this is", b.Name+question.SourceSuffix)
	case source == sourceHuman:
		return false, nil
	case isModel(source) || r.rowByModel(record):
		return true, nil
	case r.unnameable >= 0:
		return slices.ContainsFunc(b.doubt, filled), nil
	case b.vouchedFor:
		return false, nil
	case slices.ContainsFunc(b.doubt, filled) || slices.ContainsFunc(r.confidence, filled):
		r.guessedModel = r.header.name(slices.Max(b.columns))
		r.notef("%s: answers that come with a confidence are taken for a model's. If people gave them, name the column with --column.", b.Name)
		return true, nil
	}
	return false, nil
}

// checkText is what an export's NAME_check column keeps of a predicted answer, so that a change to it shows.
// Numbers stay readable, so that rounding can be told from correcting. A name becomes a digest, which replacing it throughout leaves alone.
func checkText(cells []question.Cell) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		switch name := cell.Text; {
		case cell.IsNumber:
			texts[i] = formatNumber(cell.Number)
		case name == "":
			texts[i] = "-"
		default:
			// Spreadsheets and pandas turn true into TRUE, and 1 into 1.0.
			if isNumber(name) || utf8.RuneCountInString(name) > shortName {
				name = likeness(name)
			}
			texts[i] = fmt.Sprintf("k%08x", crc32.ChecksumIEEE([]byte(name)))
		}
	}
	return strings.Join(texts, " ")
}

// isCorrection reports whether someone has changed a predicted answer of an export, or given one where it had none.
func (r *csvReader) isCorrection(record record, b *binding) bool {
	if b.check < 0 || b.source < 0 || strings.EqualFold(record.cell(b.source), sourceHuman) {
		return false
	}
	if record.cell(b.check) == "" && slices.ContainsFunc(b.doubt, func(column int) bool { return record.cell(column) != "" }) {
		return false // the model answered, and the column has been cleared
	}
	return r.compareWithPredicted(record, b) > pick(b.rounded, roundedOff, unchanged)
}

// How far an answer lies from what was predicted.
const (
	unchanged = iota
	roundedOff
	changed
)

func (r *csvReader) compareWithPredicted(record record, b *binding) int {
	predicted := unguardText(record.cell(b.check))
	if b.Traits().HasClasses {
		return pick(checkText([]question.Cell{{Text: unguardText(record.cell(b.columns[0]))}}) == predicted, unchanged, changed)
	}
	before := []string{predicted}
	if len(b.columns) > 1 {
		before = strings.Fields(predicted)
	}
	if len(before) < len(b.columns) {
		return changed
	}
	furthest := unchanged
	for i, column := range b.columns {
		cell := record.cell(column)
		if column < 0 || cell == before[i] || (isMissing(cell) && isMissing(before[i])) {
			continue
		}
		now, err := r.numbers.parse(cell)
		was := parseFinite(strings.Replace(before[i], ",", ".", 1))
		_, decimals, _ := strings.Cut(formatNumber(now), ".")
		switch {
		case err != nil || !(math.Abs(now-was) <= 0.5000001*math.Pow10(-len(decimals))):
			return changed
		case math.Abs(now-was) > 1e-12*math.Abs(was):
			furthest = roundedOff
		}
	}
	return furthest
}

// noticeRounding finds the questions whose predictions a spreadsheet has saved with fewer decimals, which corrects nothing.
func (r *csvReader) noticeRounding() {
	for _, b := range r.bindings {
		if b.check < 0 || b.Traits().HasClasses {
			continue
		}
		var counts [changed + 1]int
		for _, record := range r.rows {
			if record.cell(b.check) != "" {
				counts[r.compareWithPredicted(record, b)]++
			}
		}
		if b.rounded = counts[roundedOff] > max(1, counts[unchanged]); b.rounded {
			r.notef("%s: the model's numbers have been rounded, which is not taken for correcting them.", b.Name)
		}
	}
}

// correctsToUnnameable reports whether someone has marked as unnameable an image for which the model had answers.
func (r *csvReader) correctsToUnnameable(record record) bool {
	return slices.ContainsFunc(r.bindings, func(b *binding) bool {
		predicted := record.cell(b.check)
		return predicted != "" && predicted != question.UnnameableName
	})
}
