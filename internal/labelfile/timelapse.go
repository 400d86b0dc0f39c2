package labelfile

import (
	"cmp"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"labeler/internal/question"
)

// The columns by which Timelapse knows a file.
const (
	timelapseFile   = "File"
	timelapseFolder = "RelativePath"
)

// timelapseOwn are the columns that Timelapse fills by itself, in its present and earlier versions.
var timelapseOwn = []string{
	"rootfolder", "folder", "datetime", "date", "time", "utcoffset", "deleteflag", "markfordeletion", "imagequality", "dark", "episode", "sequence",
}

func plainTimelapse(_ *builder, t *table, h *header, _ []record) (*table, error) {
	t.format = cmp.Or(t.format, formatTimelapse)
	t.objects = true // a duplicate record is a second species
	t.hasDefaults = true
	t.hints = map[string]string{}
	for _, key := range h.keys {
		if slices.Contains(timelapseOwn, strings.ReplaceAll(key, "_", "")) {
			t.hints[key] = UseNothing
		}
	}
	return t, nil
}

// holdsOnlyDefaults reports whether a row has no choice made, in a table that has choices, and every counter and flag untouched.
func (r *csvReader) holdsOnlyDefaults(record record) bool {
	hasChoice := false
	for _, b := range r.bindings {
		switch cell := strings.ToLower(record.cell(b.columns[0])); {
		case cell == "":
			hasChoice = hasChoice || b.Traits().HasClasses
		case cell != "false" && parseFinite(strings.Replace(cell, ",", ".", 1)) != 0:
			return false
		}
	}
	return hasChoice
}

var notInDataLabel = regexp.MustCompile(`[^\pL\pN_]`)

// writeTimelapse writes only columns that a template can have, since Timelapse refuses a file with any other.
func writeTimelapse(c *Content, w io.Writer) error {
	columns := []column{
		textColumn(timelapseFile, guardFormula, func(e *Entry) string { return path.Base(e.Path) }),
		textColumn(timelapseFolder, guardFormula, func(e *Entry) string {
			folder, _ := path.Split(e.Path)
			return strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", `\`)
		}),
	}
	for i := range c.Questions {
		q := &c.Questions[i]
		columns = append(columns, column{name: q.Name, guard: guardFormula, value: func(e *Entry) Cell { return timelapseCell(q, e) }})
		if c.Predictions {
			columns = append(columns, predictionColumns(q)...)
		}
	}
	for i := range columns {
		columns[i].name = notInDataLabel.ReplaceAllString(columns[i].name, "_")
	}
	table := newCSVTable(columns, w)
	err := c.Entries(func(e *Entry) error {
		// An empty row would wipe out what Timelapse has.
		if !slices.ContainsFunc(c.Questions, func(q question.Question) bool { return timelapseCell(&q, e) != Cell{} }) {
			return nil
		}
		return table.add(e)
	})
	return cmp.Or(err, table.flush())
}

func timelapseCell(q *question.Question, e *Entry) Cell {
	answer, source := e.answer(q.ID)
	switch {
	case source == "" || answer.CantTell:
		return Cell{}
	case q.Traits().HasClasses:
		return Text(strings.Join(namesOrNone(q, answer.Answer), ","))
	case source == sourceModel && q.Step == 1:
		return Number(math.Round(answer.Value)) // a counter takes whole numbers
	}
	return cellOf(q.Cells(answer.Answer)[0])
}
