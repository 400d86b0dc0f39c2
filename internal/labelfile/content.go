package labelfile

import (
	"bufio"
	"io"
	"slices"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// Content is what a format writes: a stream of entries, and all that must be known before the first.
type Content struct {
	// Questions are those that Format.Choose returned.
	Questions question.Questions
	// OmitsQuestions says that the project has others.
	OmitsQuestions bool
	// Predictions says that entries may hold a model's answers.
	Predictions bool
	// Split says that each entry has a Part.
	Split bool
	// Extra names further columns. They follow all others in the tables, and are keys in JSON Lines.
	Extra []string
	// Entries visits each entry once. An entry need be valid only during its visit.
	Entries func(visit func(*Entry) error) error
	// ReadImage returns the file of an entry or, for a frame or a box, a PNG of it. The formats that copy images need it.
	ReadImage func(*Entry) ([]byte, error)
	// Videos lists the folder's videos. EveryFrame says that the entries hold all their frames, in order.
	Videos     []string
	EveryFrame bool
	// Draw writes the one video with its entries' points on it.
	Draw func(io.Writer) error
	// Location is the image folder.
	Location string

	// What the people's labels need of a format. See LeavesCellsEmpty for HasCantTell.
	HasCantTell, HasTest, HasSettled bool
	// SoleAnnotator is the one person whose labels these are, if there is only one.
	SoleAnnotator string
}

// Choose returns the questions that the format will hold: all that it can, or only the one named.
func (f Format) Choose(all question.Questions, only string) (chosen question.Questions, err error) {
	every := all
	if only != "" {
		named := all.ByName(only)
		if named == nil {
			return nil, question.Invalidf("question", "there is no question %q", only)
		}
		all = question.Questions{*named}
	}
	var names []string
	for _, q := range all {
		if (f.Holds == "" || q.Kind == f.Holds) && (!f.NoPoints || !q.Traits().HasPoints) {
			chosen = append(chosen, q)
			names = append(names, q.Name)
		}
	}
	switch {
	case len(chosen) == 0 && f.Holds != "":
		return nil, question.Invalidf("format", "%s holds only %s, which is not what is asked", f.Name, f.Holds)
	case len(chosen) == 0 && f.NoPoints:
		return nil, question.Invalidf("format", "%s holds no landmarks, and nothing else is asked", f.Name)
	case len(chosen) > 1 && f.OneQuestion:
		return nil, question.Invalidf("question", "%s holds one question; choose among %s with --question", f.Name, phrase.List(names))
	}
	if category := every.ByName(cocoClassesName); f.hasCategories && category != nil && category.Traits().OneClass {
		chosen = append(chosen, *category)
	}
	return chosen, nil
}

// Check refuses, before anything is written, content with so many entries that the format cannot hold it.
func (f Format) Check(c *Content, entries int) error {
	if f.check == nil {
		return nil
	}
	return f.check(c, entries)
}

// Write streams the content. A format of several files comes as a zip archive.
func (f Format) Write(w io.Writer, c *Content) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	var err error
	if f.writeFiles != nil {
		err = f.writeArchive(buffered, c)
	} else {
		err = f.write(c, buffered)
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// extraNames returns Extra, with "field_" before a name that the format has taken.
func (c *Content) extraNames(taken []string) []string {
	names := slices.Clone(taken)
	for _, name := range c.Extra {
		for slices.ContainsFunc(names, func(other string) bool { return columnKey(other) == columnKey(name) }) {
			name = "field_" + name
		}
		names = append(names, name)
	}
	return names[len(taken):]
}

// extraColumn returns the position in Extra of the first of these names that it has, or -1.
func (c *Content) extraColumn(names ...string) int {
	for _, name := range names {
		if at := slices.IndexFunc(c.Extra, func(extra string) bool { return isNamed(extra, name) }); at >= 0 {
			return at
		}
	}
	return -1
}

// extraReader returns a function that gives an entry's cell in the first of some extra columns, as text.
func (c *Content) extraReader() func(e *Entry, names ...string) string {
	positions := map[string]int{}
	return func(e *Entry, names ...string) string {
		at, known := positions[names[0]]
		if !known {
			at = c.extraColumn(names...)
			positions[names[0]] = at
		}
		if at < 0 {
			return ""
		}
		return e.Extra[at].inCSV(nil)
	}
}
