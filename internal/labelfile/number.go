package labelfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"labeler/internal/question"
)

var (
	errNotNumber = errors.New("is not a number")

	groupedByCommas = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoints = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	groupedBySpaces = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$`)
	dropSpaces      = strings.NewReplacer(" ", "", "'", "", "’", "")
)

// isMissing reports whether a cell in a column of numbers stands for no value, as R, pandas and people write it.
func isMissing(cell string) bool {
	if len(cell) > 4 || (cell != "" && cell[0] >= '0' && cell[0] <= '9') {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-":
		return true
	}
	return false
}

// readings returns what a cell means where the decimal mark is a point, and where it is a comma; NaN if nothing.
func readings(cell string) (withPoint, withComma float64) {
	if value := parseFinite(cell); !math.IsNaN(value) {
		switch point := strings.IndexByte(cell, '.'); {
		case point < 0:
			return value, value
		case len(cell)-point != len(".000"):
			return value, math.NaN()
		}
	}
	cell = strings.ReplaceAll(norm.NFKC.String(cell), "−", "-")
	if groupedBySpaces.MatchString(cell) {
		cell = dropSpaces.Replace(cell)
	}
	withPoint = parseFinite(cell)
	withComma = math.NaN()
	if strings.Contains(cell, ",") && groupedByCommas.MatchString(cell) {
		withPoint = parseFinite(strings.ReplaceAll(cell, ",", ""))
	}
	if !strings.Contains(cell, ".") || groupedByPoints.MatchString(cell) {
		withComma = parseFinite(strings.ReplaceAll(strings.ReplaceAll(cell, ".", ""), ",", "."))
	}
	return withPoint, withComma
}

// parseFinite is strconv.ParseFloat without infinities and the spellings of Go source; NaN if it fails.
func parseFinite(text string) float64 {
	if text == "" || text[len(text)-1] > '9' || strings.ContainsAny(text, "xX_") {
		return math.NaN()
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func isNumber(cell string) bool {
	withPoint, withComma := readings(cell)
	return !math.IsNaN(withPoint) || !math.IsNaN(withComma)
}

// numberStyle is what the numbers of a table show of its decimal mark. It settles whether 1,234 is near one or a thousand.
type numberStyle struct {
	separator    rune
	point, comma bool // some number can only be read with this mark
}

func numberStyleOf(t *table, rows []record, columns []int) numberStyle {
	style := numberStyle{separator: t.separator}
	for _, row := range rows {
		for _, column := range columns {
			withPoint, withComma := readings(row.cell(column))
			if math.IsNaN(withPoint) != math.IsNaN(withComma) {
				style.point = style.point || math.IsNaN(withComma)
				style.comma = style.comma || math.IsNaN(withPoint)
			}
		}
	}
	return style
}

func (s numberStyle) parse(cell string) (float64, error) {
	withPoint, withComma := readings(cell)
	switch {
	case math.IsNaN(withPoint) && math.IsNaN(withComma):
		return 0, errNotNumber
	case math.IsNaN(withPoint):
		return withComma, nil
	case math.IsNaN(withComma), withPoint == withComma, s.point && !s.comma:
		return withPoint, nil
	case s.comma && !s.point && s.separator != 0:
		return withComma, nil
	case !s.comma && s.separator != ';' && !strings.Contains(cell, ","):
		// Spreadsheets that write 1.234 for a thousand also separate with semicolons.
		return withPoint, nil
	}
	return 0, fmt.Errorf("could be %s or %s; save the numbers without thousands separators, or with a fourth decimal",
		formatNumber(withPoint), formatNumber(withComma))
}

// formatNumber writes the shortest decimal that reads back exactly.
func formatNumber(value float64) string {
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// parsePoint reads a landmark from two columns; it is hidden if both are empty. A fault lies in the x (0) or the y (1).
func (s numberStyle) parsePoint(row record, xColumn, yColumn int) (point question.Point, axis int, err error) {
	x := row.cell(xColumn)
	y := row.cell(yColumn)
	if isMissing(x) && isMissing(y) {
		return question.Point{Hidden: true}, 0, nil
	}
	if point.X, err = s.parse(x); err != nil {
		return point, 0, err
	}
	point.Y, err = s.parse(y)
	return point, 1, err
}
