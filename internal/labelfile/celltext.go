package labelfile

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// formulaStarts are the characters with which a spreadsheet takes a cell for a formula.
const formulaStarts = "=+-@\t\r"

var numberOrDate = regexp.MustCompile(`^\.?\d[\d.,:/%-]*([eE][-+]?\d+)?$`)

// spreadsheetAlters reports whether a spreadsheet would run the text, or change it as it does 007 and 1-2.
func spreadsheetAlters(text string) bool {
	text = strings.TrimLeft(text, "'")
	if text == "" || text[0] > '@' {
		return false
	}
	if len(text) < 12 && formatNumber(parseFinite(text)) == text {
		return false
	}
	return strings.IndexByte(formulaStarts, text[0]) >= 0 || numberOrDate.MatchString(text)
}

// guardText puts an apostrophe before text that a spreadsheet would alter.
func guardText(text string) string {
	if spreadsheetAlters(text) {
		return "'" + text
	}
	return text
}

// unguardText undoes guardText.
func unguardText(cell string) string {
	if strings.HasPrefix(cell, "'") && spreadsheetAlters(cell) {
		return cell[1:]
	}
	return cell
}

// guardPath keeps a path from being run as a formula, or trimmed, in a way that leaves it a valid path.
func guardPath(path string) string {
	if strings.IndexAny(path, formulaStarts+" ") == 0 {
		return "./" + path
	}
	return path
}

// foldText is equal for texts that differ only in letter case, width, composition or spacing.
func foldText(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

var wordBreaks = strings.NewReplacer(" ", "_", "-", "_")

// columnKey is equal for spellings of one column name, such as "File Name" and file_name.
func columnKey(name string) string {
	return wordBreaks.Replace(foldText(unguardText(name)))
}

// isNamed reports whether a name is one of these, in any spelling that columnKey folds.
func isNamed(name string, names ...string) bool {
	key := columnKey(name)
	return slices.ContainsFunc(names, func(other string) bool { return columnKey(other) == key })
}

// guardFormula is guardText for a table that another program reads back, where only what could be run is worth altering.
func guardFormula(text string) string {
	if strings.IndexAny(text, formulaStarts) == 0 {
		return guardText(text)
	}
	return text
}
