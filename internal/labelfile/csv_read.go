package labelfile

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/phrase"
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
	table    *table
	header   *header
	rows     []record
	bindings []*binding
	numbers  numberStyle
	// chosen holds the columns that the user made questions of.
	chosen map[int]question.Kind
	points []pointColumns
	place  placeColumns
	fields []int
	// keys and period say what a row describes, in a table of fields that names no images.
	keys, period []int
	// confidence holds the columns in which a model says how sure it is of a whole row.
	confidence []int
	// modelColumn is a column set aside as a model's, and guessedModel one whose answers were, for their confidences.
	modelColumn, guessedModel string
	// classified says that a model's columns give classes, with confidences.
	classified bool
	unreviewed int

	folder, unnameable, cantTell, source, annotator, labelledAt, split, settled, namesCheck int
}

func readCSV(b *builder, t *table) error {
	h, rows, err := findHeader(t, b.expectedColumns()...)
	if err != nil {
		return err
	}
	b.Format = cmp.Or(t.format, formatCSV)
	b.zeroMayBeMissing = !t.built
	r := &csvReader{builder: b, table: t, header: h, rows: rows, chosen: map[int]question.Kind{}, folder: -1, annotator: -1}
	err = r.planColumns()
	r.describeColumns()
	if err != nil {
		return err
	}
	var numeric []int
	for _, binding := range r.bindings {
		if !binding.Traits().HasClasses {
			numeric = append(numeric, binding.columns...)
		}
	}
	r.numbers = numberStyleOf(t, rows, numeric)
	r.noticeRounding()
	b.Rows = make([]Row, 0, len(rows))
	for _, record := range rows {
		if err := r.readRow(record); err != nil {
			return errorAt(r.Unit, record.line, err)
		}
	}
	if r.unreviewed > 0 {
		r.notef("Left out as not looked at, since they hold only default values: %s.", phrase.Count(r.unreviewed, "row"))
	}
	if r.guessedModel != "" && !slices.ContainsFunc(b.Rows, func(row Row) bool { return !row.Empty() }) {
		return errModelOutput(r.guessedModel)
	}
	return nil
}

// planColumns gives each column its use.
func (r *csvReader) planColumns() error {
	h := r.header
	if err := r.applyChoices(); err != nil {
		return err
	}
	if r.options.AsFields {
		return r.takeAllAsFields()
	}
	if err := r.findImageColumn(); err != nil {
		return err
	}
	r.claimFixedColumns()
	if err := r.bindQuestions(); err != nil {
		return err
	}
	r.listFields()
	switch {
	case h.twice != "":
		return invalid("line %d: two columns are named %s", h.line, h.twice)
	case r.isClassifiersOwn():
		return errModelOutput(r.modelColumn)
	case len(r.bindings) > 0 || r.unnameable >= 0 || len(r.fields) > 0 && r.modelColumn == "":
		return nil
	case r.modelColumn != "":
		return errModelOutput(r.modelColumn)
	}
	return invalid("line %d: no column holds answers; name one with --classes, --slider or --landmarks", h.line)
}

func (r *csvReader) findImageColumn() error {
	h := r.header
	if h.path < 0 {
		h.path = h.imageColumn(r.rows)
	}
	if h.path < 0 {
		h.path = h.find(idColumns...)
	}
	if h.path < 0 {
		h.path = h.find(h.name(0))
	}
	switch {
	case h.path < 0:
		return invalid("line %d: no column names the images; call it file_name", h.line)
	case h.isFree(h.path):
		h.use(h.path, Column{Use: UseImage})
	}
	hasFolder := func(row record) bool { return strings.ContainsAny(row.cell(h.path), `/\`) }
	if column := h.find(folderColumns...); column >= 0 && !h.has(columnCapturedAt, question.UnnameableName) && !r.isWanted(column) && !slices.ContainsFunc(r.rows, hasFolder) {
		r.folder = column
		h.use(column, detail("the image's folder"))
	}
	return nil
}

// isWanted reports whether a column is named as a question is, or was chosen to be one.
func (r *csvReader) isWanted(column int) bool {
	return r.chosen[column] != "" || r.lookup(r.header.keys[column]) != nil
}

// claimDetail claims a column by its name, unless a question wants it.
func (r *csvReader) claimDetail(use Column, names ...string) int {
	column := r.header.find(names...)
	if column < 0 || r.isWanted(column) {
		return -1
	}
	r.header.use(column, use)
	return column
}

func (r *csvReader) claimFixedColumns() {
	h := r.header
	r.unnameable = h.claim(detail("whether the image is unnameable"), question.UnnameableName)
	r.Exported = h.claim(nothing("the image has its own time"), columnCapturedAt) >= 0 && r.unnameable >= 0
	r.cantTell = h.claim(detail(`the questions answered "can't tell"`), columnCantTell)
	r.source = h.claim(detail("whether a person or a model answered"), columnSource)
	r.labelledAt = h.claim(detail("when it was labelled"), timeColumns...)
	r.split = h.claim(detail("whether it is in the test set"), columnSplit)
	r.settled = h.claim(detail("whether it is an admin's ruling"), columnSettled)
	r.namesCheck = r.claimDetail(detail("which classes the names meant"), ColumnNamesCheck)
	if r.annotator < 0 {
		r.annotator = r.claimDetail(Column{Use: UseAnnotator}, columnAnnotator, "labelled_by", "labeled_by", "annotated_by", "identified_by", "analyst", "observer", "rater", "user_name", "username")
	}
	r.HasSplit = r.split >= 0
	r.exactCase = r.exactCase || r.Exported
	r.pointsInBox = r.Exported
}

func (r *csvReader) readRow(record record) error {
	h := r.header
	if len(record.cells) > len(h.cells) {
		return invalid("there are %d cells, but the header has %d; a value with the separator in it needs quotes", len(record.cells), len(h.cells))
	}
	row := Row{Line: record.line, Path: record.cell(h.path), aliases: record.aliases, object: r.table.objects}
	if slices.Equal(record.cells, h.cells) {
		return nil // files joined end to end repeat the header
	}
	if slices.Contains([]string{"total", "totals", "sum", "average", "mean"}, strings.ToLower(strings.TrimSuffix(record.cell(0), ":"))) && !namesImage(row.Path) {
		r.notef("Line %d is left out as a row of totals.", record.line)
		return nil
	}
	if folder := record.cell(r.folder); folder != "" && row.Path != "" {
		row.Path = unguardText(folder) + "/" + unguardText(row.Path)
	}
	row.atTop = r.folder >= 0 && record.cell(r.folder) == ""
	if err := r.readPlace(record, &row); err != nil {
		return err
	}
	row.Fields = r.fieldValues(record)
	if r.options.AsFields {
		return r.addDescription(record, row)
	}
	row.Annotator = unguardText(record.cell(r.annotator))
	row.NamesCheck = record.cell(r.namesCheck)
	row.Test = strings.EqualFold(record.cell(r.split), splitTest)
	var err error
	if row.At, err = parseTime(record.cell(r.labelledAt)); err != nil {
		return r.cellError(record, r.labelledAt, err)
	}
	if row.Settles, err = r.flag(record, r.settled); err != nil {
		return err
	}
	if r.table.hasDefaults && r.holdsOnlyDefaults(record) {
		r.unreviewed++
		return r.add(row)
	}
	return r.readAnswers(record, row)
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
