package labelfile

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"labeler/internal/question"
)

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
