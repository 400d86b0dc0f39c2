package labelfile

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"labeler/internal/question"
)

// This file tells a model's answers in a table from people's.

var (
	predictionColumn = regexp.MustCompile(`(^|_)(pred|preds|predicted|predictions?|detections)(_|\d|$)|^predict(ed|ion)|^top_?\d(_|$)|^(model|ai|cv)_(label|class|species|output|guess|result)`)
	confidenceColumn = regexp.MustCompile(`^((max|top_?\d?|model|ai|cv|class|detection|classification|pred|predicted|prediction)_?)*(conf|confidence|score|prob|proba|probability|likelihood|softmax)(_?(score|\d))?$`)
	modelName        = regexp.MustCompile(`(?i)^(model|machine|automatic|predicted|prediction|computer vision|megadetector.*|speciesnet.*|deepfaune.*|yolo.*)$`)
)

var confidenceSuffixes = []string{question.ConfidenceSuffix, "_conf", "_score", "_prob", "_probability", "_likelihood", ".score"}

func errModelOutput(column string) error {
	return invalid("the column %.80q looks like a model's output, and a model's answers are never taken for labels; if people gave or checked them, say so with --column %[1]q=classes (or slider, or landmarks)", column)
}

// holdsChances reports whether a column holds numbers such as a model gives for how sure it is.
// People write words, grades or round percentages.
func (r *csvReader) holdsChances(column int) bool {
	most := pick(strings.Contains(r.header.keys[column], "score"), 1.0, 100)
	exact := false
	for _, row := range r.rows {
		cell := strings.TrimSuffix(row.cell(column), "%")
		if isMissing(cell) || cell == r.header.cell(column) {
			continue
		}
		value := parseFinite(strings.Replace(cell, ",", ".", 1))
		if !(value >= 0 && value <= most) {
			return false
		}
		exact = exact || value != math.Trunc(value) || (value > 10 && math.Mod(value, 5) != 0)
	}
	return exact
}

// claimModelColumns sets aside the columns that hold a model's answers and confidences.
func (r *csvReader) claimModelColumns() {
	h := r.header
	namesClasses := false
	for _, column := range h.free() {
		key := h.keys[column]
		switch {
		case r.isWanted(column) || r.describesAnother(column) || r.isCoordinate(column) || r.table.hints[key] != "" || fieldColumn.MatchString(key):
		case confidenceColumn.MatchString(key):
			// A score with no classes beside it is itself the answer.
			if r.holdsChances(column) && (key != "score" || namesClasses || r.hasWords()) {
				r.confidence = append(r.confidence, column)
				h.use(column, detail("a model's confidence"))
			}
		case predictionColumn.MatchString(key):
			r.modelColumn = cmp.Or(r.modelColumn, h.name(column))
			namesClasses = namesClasses || r.takeCensus(column).words > 0
			h.use(column, nothing("a model's answers"))
		}
	}
	// The confidences go with the predictions, if the table has those apart.
	if r.modelColumn != "" {
		r.classified = namesClasses && len(r.confidence) > 0
		r.confidence = nil
	}
	r.claimClassChances()
}

// isClassifiersOwn reports whether a table has a classifier's classes and none of people's. Its numbers, such as counts, are then the model's too.
func (r *csvReader) isClassifiersOwn() bool {
	return r.classified && !slices.ContainsFunc(r.bindings, func(b *binding) bool { return b.vouchedFor || b.Traits().HasClasses })
}

func (r *csvReader) hasWords() bool {
	return slices.ContainsFunc(r.header.free(), func(column int) bool { return r.inferUse(column).Use == string(question.Classes) })
}

// claimClassChances finds a classifier's table with a column a class, whose rows add up to one.
func (r *csvReader) claimClassChances() {
	columns := slices.DeleteFunc(r.header.free(), func(column int) bool {
		return r.isWanted(column) || r.isCoordinate(column) || !r.holdsChances(column) || r.holdsWholeNumbers(column, 0)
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
	return isModel(record.cell(r.source)) || slices.Contains([]string{"AI", "ai", "auto"}, record.cell(r.source)) || (!r.Exported && r.source < 0 && isModel(record.cell(r.annotator)))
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
