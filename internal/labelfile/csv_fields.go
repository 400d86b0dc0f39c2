package labelfile

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"labeler/internal/question"
)

// fieldColumn matches the names of facts that nobody reads off the image.
var fieldColumn = regexp.MustCompile(`^(site|station|camera|cam|deployment|location|locality|transect|plot|plate|well|treatment|replicate|batch|session|survey|project|season|year|month)(_?(id|name|no|number|model))?$|^(lat|latitude|lon|long|longitude|elevation|altitude|temperature)$`)

// Key is what a row of fields describes: the items with these values of File.FieldKeys,
// and, where From or To is not zero, only those that the camera's clock puts between them.
type Key struct {
	Values   []string
	From, To time.Time
}

// periodColumns say when a camera stood at a place.
var periodColumns = [][]string{
	{"deploymentstart", "deploymentend"}, {"deployment_start", "deployment_end"}, {"start_date", "end_date"},
	{"setup_date", "retrieval_date"}, {"start", "end"}, {"from", "to"},
}

func (r *csvReader) takeAllAsFields() error {
	h := r.header
	r.place.frame = -1
	if h.path < 0 && r.keys == nil && h.imageColumn(r.rows) < 0 {
		r.findKeys()
	}
	if r.keys != nil {
		r.findPeriod()
	} else if err := r.findImageColumn(); err != nil {
		return err
	} else {
		r.place = r.findPlace()
	}
	for _, column := range r.keys {
		r.FieldKeys = append(r.FieldKeys, h.name(column))
	}
	for _, column := range h.free() {
		h.use(column, pick(h.keys[column] == "event", nothing("events are found from the capture times"), Column{Use: UseField}))
	}
	r.listFields()
	switch {
	case h.twice != "":
		return invalid("line %d: two columns are named %s", h.line, h.twice)
	case len(r.fields) == 0:
		return invalid("line %d: no column is left to be a field", h.line)
	}
	return nil
}

// findKeys joins by all the folder levels that the table has, or else by its first column that is a field.
func (r *csvReader) findKeys() {
	h := r.header
	for _, column := range h.free() {
		if isNamed(h.name(column), r.options.FolderFields...) {
			r.keys = append(r.keys, column)
		}
	}
	for _, column := range h.free() {
		if r.keys == nil && isNamed(h.name(column), r.options.KnownFields...) {
			r.keys = []int{column}
		}
	}
	for _, column := range r.keys {
		h.use(column, Column{Use: UseKey})
	}
}

// findPeriod uses a table's dates to tell apart the rows of one key, if a key has several.
func (r *csvReader) findPeriod() {
	distinct := map[string]bool{}
	for _, row := range r.rows {
		distinct[strings.Join(cellsAt(row, r.keys), "\x00")] = true
	}
	for _, names := range periodColumns {
		if columns := r.unwanted(names...); columns != nil && len(distinct) < len(r.rows) {
			r.period = columns
			r.notef("Each row holds for the images taken from its %s to its %s.", r.header.name(columns[0]), r.header.name(columns[1]))
			return
		}
	}
}

func cellsAt(row record, columns []int) []string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = unguardText(row.cell(column))
	}
	return cells
}

var timeZone = regexp.MustCompile(`(:\d\d)(Z|[+-]\d\d:?\d\d)$`)

// addDescription adds a row of a table of fields.
func (r *csvReader) addDescription(record record, row Row) error {
	if r.keys == nil {
		return r.add(row)
	}
	row.Key = &Key{Values: cellsAt(record, r.keys)}
	row.Path = strings.Join(row.Key.Values, "/")
	for i, column := range r.period {
		// A camera's clock has no zone.
		cell := timeZone.ReplaceAllString(record.cell(column), "$1")
		moment, err := parseTime(cell)
		switch {
		case err != nil:
			return r.cellError(record, column, err)
		case i == 0:
			row.Key.From = moment
		case !moment.IsZero() && !strings.Contains(cell, ":"):
			row.Key.To = moment.AddDate(0, 0, 1).Add(-time.Nanosecond)
		default:
			row.Key.To = moment
		}
	}
	return r.add(row)
}

func (r *csvReader) listFields() {
	for column, use := range r.header.uses {
		if use.Use == UseField && (r.options.KeepFields || r.options.AsFields) {
			r.fields = append(r.fields, column)
			r.Fields = append(r.Fields, question.CleanName(r.header.name(column)))
		}
	}
}

// fieldValues returns nil if the row has none.
func (r *csvReader) fieldValues(record record) []string {
	if !slices.ContainsFunc(r.fields, func(column int) bool { return record.cell(column) != "" }) {
		return nil
	}
	return cellsAt(record, r.fields)
}
