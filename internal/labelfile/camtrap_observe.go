package labelfile

import (
	"math"
	"regexp"
	"strings"

	"labeler/internal/question"
)

// observe returns an entry's observations: one for each species.
func (w *camtrapWriter) observe(e *Entry) (observations []map[string]string) {
	species := w.speciesQuestion()
	answer, source := e.answer(species.ID)
	names := classNames(species, answer.Answer)
	switch {
	case e.Unnameable || e.Model.Unnameable:
		names = []string{question.UnnameableName}
		source = e.source()
	case source == "":
		return []map[string]string{{"observationType": "unclassified"}}
	case len(names) == 0:
		names = []string{pick(answer.CantTell, "unknown", "blank")}
	}
	for _, name := range names {
		cells := map[string]string{"observationType": "animal", "classificationMethod": "human"}
		var tags []string
		for kind, usual := range camtrapTypes {
			if isNamed(name, usual...) || (kind == "unknown" && name == question.UnnameableName) {
				cells["observationType"] = kind
				tags = pick(name == kind, nil, []string{camtrapClassTag + ":" + name})
			}
		}
		if cells["observationType"] == "animal" {
			cells["scientificName"] = guardFormula(name)
			w.taxa[name] = true
		}
		if source == sourceModel {
			cells["classificationMethod"] = "machine"
			cells["classifiedBy"] = "labeler"
			cells["classificationProbability"] = pick(answer.Confidence > 0, formatNumber(answer.Confidence), "")
		} else {
			cells["classifiedBy"] = guardFormula(e.Annotator)
			cells["classificationTimestamp"] = e.At.UTC().Format(camtrapTime)
			w.people[e.Annotator] = true
		}
		if area, whole := e.Image.Box, e.whole(); e.Image.IsBox() {
			fraction := func(pixels, of int) string { return formatNumber(roundTo(float64(pixels)/float64(of), 6)) }
			cells["bboxX"], cells["bboxY"] = fraction(area.Min.X, whole.Width), fraction(area.Min.Y, whole.Height)
			cells["bboxWidth"], cells["bboxHeight"] = fraction(area.Dx(), whole.Width), fraction(area.Dy(), whole.Height)
		}
		tags = append(tags, w.describe(e, source, cells, len(names) == 1)...)
		cells["observationTags"] = guardFormula(strings.Join(tags, "|"))
		observations = append(observations, cells)
	}
	return observations
}

var unsafeInTag = regexp.MustCompile(`[|:%]`)

// describe puts the other answers from the same source in the standard's columns where they fit, and returns the rest as tags.
// With several species, nothing says which of them an answer is about.
func (w *camtrapWriter) describe(e *Entry, from string, cells map[string]string, alone bool) (tags []string) {
	species := w.speciesQuestion()
	for i := range w.Questions {
		q := &w.Questions[i]
		answer, source := e.answer(q.ID)
		if q == species || source != from || LeavesCellsEmpty(answer.Answer) {
			continue
		}
		values := namesOrNone(q, answer.Answer)
		if q.Traits().HasRange {
			values = []string{formatNumber(pick(source == sourceModel && q.Step == 1, math.Round(answer.Value), answer.Value))}
		}
		value := strings.Join(values, "|")
		switch {
		case alone && isNamed(q.Name, "count") && positiveInteger.MatchString(value):
			cells["count"] = value
		case alone && isNamed(q.Name, "sex") && isNamed(value, "female", "male"):
			cells["sex"] = strings.ToLower(value)
		case alone && isNamed(q.Name, "lifeStage", "life_stage") && isNamed(value, "adult", "subadult", "juvenile"):
			cells["lifeStage"] = strings.ToLower(value)
		case alone && isNamed(q.Name, "behavior", "behaviour"):
			cells["behavior"] = guardFormula(value)
		default:
			for _, value := range values {
				tags = append(tags, unsafeInTag.ReplaceAllStringFunc(q.Name, percentEncode)+":"+unsafeInTag.ReplaceAllStringFunc(value, percentEncode))
			}
		}
	}
	return tags
}

var positiveInteger = regexp.MustCompile(`^[1-9]\d*$`)
