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
	bookkeepingColumn = regexp.MustCompile(`^(index|idx|row|no\.?|#|unnamed:.*|v1|\.\.\.1|file_?(size|type|format)|size_?(bytes|kb|mb)|bytes|md5|sha\d*|hash|checksum|uuid|licen[cs]e|copyright|fold|kfold|usage|subset|set|is_valid|is_?crowd|date|time|date_?time|timestamp|lead_time|utc_?offset|time_?zone|delete_?flag|event|sequence|seq_?(num|no)|episode|audit|accepted|unfamiliar|time_s)$|(^|_)(ids?|notes?|comments?|remarks?|url|link|file_name)$`)
	classIDColumn     = regexp.MustCompile(`(^|_)(class|category|label|species|taxon|individual|animal)_id$`)
	classColumn       = regexp.MustCompile(`(^|_)(labels?|class|category|id|digit|type|code)$`)
	quantityWithUnit  = regexp.MustCompile(`^-?[\d.,]*\d[\s\pZ]+[\pL%°]{1,3}$`)
	leadingZero       = regexp.MustCompile(`^0\d`)
)

var bookkeepingCells = []struct {
	name    string
	matches func(cell string) bool
}{
	{"JSON", regexp.MustCompile(`^(\{.*\}|\[.*\]|[{\[]".*)$`).MatchString},
	{"dates or times", regexp.MustCompile(`^(\d{4}[-/:]\d\d?[-/:]\d\d?|\d\d?[-/. ](\d\d?|\pL{3})[-/. ]\d{4}|\d\d?:\d\d:\d\d)(\D|$)`).MatchString},
	{"identifiers", regexp.MustCompile(`^[0-9a-fA-F-]{32,}$`).MatchString},
	{"paths or links", func(cell string) bool {
		return namesImage(cell) || strings.Contains(cell, "://") || strings.Contains(cell, `:\`)
	}},
}

// census counts what a column holds.
type census struct {
	numbers, words int
	fractional     bool
	lists          bool // a cell lists several names, as an export does for tags
	// The distinct cells are collected only up to the counts that matter.
	distinctNumbers, distinctWords map[string]bool
}

func (r *csvReader) takeCensus(column int) census {
	c := census{distinctNumbers: map[string]bool{}, distinctWords: map[string]bool{}}
	for _, row := range r.rows {
		switch cell := row.cell(column); {
		case cell == "" || strings.EqualFold(cell, question.UnnameableName) || (isMissing(cell) && !r.Exported):
		case !leadingZero.MatchString(cell) && (isNumber(cell) || (!r.Exported && quantityWithUnit.MatchString(cell))):
			c.numbers++
			c.fractional = c.fractional || strings.ContainsAny(strings.TrimSuffix(cell, ".0"), ".,")
			if len(c.distinctNumbers) <= fewValues {
				c.distinctNumbers[cell] = true
			}
		default:
			c.lists = c.lists || strings.Contains(cell, tagsSeparator)
			if c.words++; len(c.distinctWords) <= question.MaxClasses {
				c.distinctWords[cell] = true
			}
		}
	}
	return c
}

// inferUse guesses what a column is for.
func (r *csvReader) inferUse(column int) Column {
	h := r.header
	key := h.keys[column]
	switch hint := r.table.hints[key]; {
	case r.Exported && (column < h.path) == (column < r.unnameable):
		// An export's questions lie between these two columns.
		return nothing("not among the export's questions")
	case r.isCoordinate(column):
		return Column{Use: string(question.Landmarks)}
	case r.Exported:
	case hint == UseNothing:
		return nothing("the tool's own record")
	case hint != "":
		return Column{Use: hint}
	case fieldColumn.MatchString(key):
		return Column{Use: UseField}
	case slices.Contains(pathColumns, key), bookkeepingColumn.MatchString(key) && !classIDColumn.MatchString(key):
		return nothing("bookkeeping, by its name")
	default:
		if what := r.bookkeepingValues(column); what != "" {
			return nothing("it holds " + what)
		}
	}
	return r.inferKind(column)
}

// bookkeepingValues says what a column holds, if its first values are all of a sort that nobody answers with.
func (r *csvReader) bookkeepingValues(column int) string {
	var cells []string
	for _, row := range r.rows {
		if cell := row.cell(column); !isMissing(cell) {
			if cells = append(cells, cell); len(cells) == freeTextRows {
				break
			}
		}
	}
	if len(cells) == 0 {
		return ""
	}
	for _, sort := range bookkeepingCells {
		if !slices.ContainsFunc(cells, func(cell string) bool { return !sort.matches(cell) }) {
			return sort.name
		}
	}
	return ""
}

// inferKind guesses what a column asks. A column that is mostly numbers is a slider,
// so that a mistyped number is reported instead of turning all of them into classes.
func (r *csvReader) inferKind(column int) Column {
	h := r.header
	key := h.keys[column]
	c := r.takeCensus(column)
	couldBeClasses := !c.fractional && len(c.distinctNumbers) <= fewValues
	switch {
	case h.has(key + question.SDSuffix):
		return Column{Use: string(question.Slider)}
	case r.Exported && c.lists:
		return Column{Use: string(question.Tags)}
	case r.Exported && h.has(key+question.ConfidenceSuffix):
	case c.numbers+c.words == 0:
		return Column{Use: string(question.Classes), Why: "it is empty, so no question is made"}
	case classColumn.MatchString(key) && !c.fractional:
	case r.Exported && c.words > 0 && couldBeClasses:
	case c.numbers > c.words && couldBeClasses && c.numbers > 2*len(c.distinctNumbers):
		return Column{Use: string(question.Slider), Why: "if its numbers are classes, say so"}
	case c.numbers > c.words:
		return Column{Use: string(question.Slider)}
	case !r.Exported && (len(c.distinctWords) > question.MaxClasses || (c.words >= freeTextRows && len(c.distinctWords) > c.words*9/10)):
		return nothing("its values hardly repeat")
	}
	return Column{Use: string(question.Classes)}
}
