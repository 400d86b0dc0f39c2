package labelfile

import (
	"regexp"
	"slices"
	"strings"

	"labeler/internal/question"
)

const (
	// fewValues is as many distinct whole numbers as could well be classes.
	fewValues = 12
	// freeTextRows is how many rows show that a column whose words hardly repeat is no question.
	freeTextRows = 100
)

var (
	bookkeepingColumn = regexp.MustCompile(`^(id|index|no\.?|#|unnamed:.*|(image|img|file|photo)_id|notes?|comments?|remarks?|date|time|date_?time|timestamp)$|_file_name$`)
	classColumn       = regexp.MustCompile(`(^|_)(labels?|class|category|id|digit|type|code)$`)
	quantityWithUnit  = regexp.MustCompile(`^-?[\d.,]*\d[\s\pZ]+[\pL%°]{1,3}$`)
	leadingZero       = regexp.MustCompile(`^0\d`)
)

// census counts what a column holds.
type census struct {
	numbers, words int
	fractional     bool
	// The distinct cells are collected only up to the counts that matter.
	distinctNumbers, distinctWords map[string]bool
}

func (r *csvReader) takeCensus(column int) census {
	c := census{distinctNumbers: map[string]bool{}, distinctWords: map[string]bool{}}
	for _, row := range r.rows {
		switch cell := row.cell(column); {
		case cell == "" || strings.EqualFold(cell, question.UnnameableName) || (isMissing(cell) && !r.ownExport):
		case !leadingZero.MatchString(cell) && (isNumber(cell) || (!r.ownExport && quantityWithUnit.MatchString(cell))):
			c.numbers++
			c.fractional = c.fractional || strings.ContainsAny(strings.TrimSuffix(cell, ".0"), ".,")
			if len(c.distinctNumbers) <= fewValues {
				c.distinctNumbers[cell] = true
			}
		default:
			if c.words++; len(c.distinctWords) <= question.MaxClasses {
				c.distinctWords[cell] = true
			}
		}
	}
	return c
}

// inferKind guesses what a column asks, or returns "" if it is no question. A column that is mostly
// numbers is a slider, so that a mistyped number is reported instead of turning all of them into classes.
func (r *csvReader) inferKind(column int) question.Kind {
	key := r.header.keys[column]
	if r.ownExport && (column < r.header.path) == (column < r.unnameable) {
		return "" // an export's questions lie between these two columns
	}
	if !r.ownExport && (bookkeepingColumn.MatchString(key) || slices.Contains(pathColumns, key)) {
		return ""
	}
	c := r.takeCensus(column)
	couldBeClasses := !c.fractional && len(c.distinctNumbers) <= fewValues
	switch {
	case slices.Contains(r.header.keys, key+suffixSD):
		return question.Slider
	case r.ownExport && slices.Contains(r.header.keys, key+suffixConfidence):
	case classColumn.MatchString(key) && !c.fractional:
	case r.ownExport && c.words > 0 && couldBeClasses:
	case c.numbers > c.words:
		if couldBeClasses && c.numbers > 2*len(c.distinctNumbers) {
			r.notef("%.80q is read as a slider. If its numbers are classes, name it with --classes.", r.header.name(column))
		}
		return question.Slider
	case !r.ownExport && (len(c.distinctWords) > question.MaxClasses || (c.words >= freeTextRows && len(c.distinctWords) > c.words*9/10)):
		return ""
	}
	return question.Classes
}
