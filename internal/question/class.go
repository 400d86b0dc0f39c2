package question

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// UnnameableName stands for the "unnameable" button in label files, so no class may take it.
const UnnameableName = "unnameable"

// MaxDescription is the most characters in a class's description.
const MaxDescription = 300

// ClassID names a class within its question. Ids are dense from 1 and never reused.
type ClassID int

// Class is one of the names that a question's answers choose among.
type Class struct {
	ID   ClassID `json:"id"`
	Name string  `json:"name"`
	// Description says what the class looks like, to annotators and to a model that reads words.
	Description string `json:"description,omitempty"`
	// MergedInto is the live class that this one now means, or 0.
	MergedInto ClassID `json:"merged_into,omitempty"`
	// FormerNames keep programs and files that use an earlier name working.
	FormerNames []string `json:"former_names,omitempty"`
}

// CleanName returns a name without outer space and with its accents composed.
func CleanName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// LiveClasses returns the classes that have not been merged into another.
func (q *Question) LiveClasses() []Class {
	return slices.DeleteFunc(slices.Clone(q.Classes), func(c Class) bool { return c.MergedInto != 0 })
}

// Resolve returns the live class that id means today, or 0 for an unknown id.
func (q *Question) Resolve(id ClassID) ClassID {
	if id < 1 || int(id) > len(q.Classes) {
		return 0
	}
	if into := q.Classes[id-1].MergedInto; into != 0 {
		return into
	}
	return id
}

// ClassName returns the name of the live class that id means, or "" for an unknown id.
func (q *Question) ClassName(id ClassID) string {
	if id = q.Resolve(id); id == 0 {
		return ""
	}
	return q.Classes[id-1].Name
}

// ClassByName returns the live class with that name, or 0. Failing an exact
// match it takes a former name, then another letter case if only one class fits.
func (q *Question) ClassByName(name string) ClassID {
	name = CleanName(name)
	var former, folded []ClassID
	for _, c := range q.Classes {
		switch {
		case c.Name == name && c.MergedInto == 0:
			return c.ID
		case c.Name == name || slices.Contains(c.FormerNames, name):
			former = append(former, q.Resolve(c.ID))
		case strings.EqualFold(c.Name, name):
			folded = append(folded, q.Resolve(c.ID))
		}
	}
	if len(former) > 0 {
		return former[0]
	}
	if folded = slices.Compact(folded); len(folded) == 1 {
		return folded[0]
	}
	return 0
}

// AddClass returns the class that ClassByName finds, or else adds one.
func (q *Question) AddClass(name string) (ClassID, error) {
	if id := q.ClassByName(name); id != 0 {
		return id, nil
	}
	return q.AppendClass(name)
}

// NewClass adds a class that a person asks for by name, unless a live one has that name in any letter case.
// Unlike AddClass it never takes a former name for the class that once had it, since the person sees only today's.
func (q *Question) NewClass(name string) (ClassID, error) {
	name = CleanName(name)
	live := q.LiveClasses()
	at := slices.IndexFunc(live, func(c Class) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(live, func(c Class) bool { return strings.EqualFold(c.Name, name) })
	}
	if at >= 0 {
		return live[at].ID, nil
	}
	return q.AppendClass(name)
}

// AppendClass adds a class even if another differs from it only in letter case, as "a" and "A" may.
func (q *Question) AppendClass(name string) (ClassID, error) {
	name = CleanName(name)
	if err := q.checkClassName(name); err != nil {
		return 0, err
	}
	if len(q.Classes) >= MaxClasses {
		return 0, Invalidf(q.Name, "a question can have at most %d classes", MaxClasses)
	}
	id := ClassID(len(q.Classes) + 1)
	q.Classes = append(q.Classes, Class{ID: id, Name: name})
	return id, nil
}

// RenameClass gives a class a new name. Its labels follow.
func (q *Question) RenameClass(id ClassID, name string) error {
	if id = q.Resolve(id); id == 0 {
		return Errorf(NotFound, "%s has no such class", q.Name)
	}
	name = CleanName(name)
	if err := q.checkClassName(name); err != nil {
		return err
	}
	if slices.ContainsFunc(q.Classes, func(c Class) bool { return c.Name == name && c.MergedInto == 0 && c.ID != id }) {
		return Invalidf(q.Name, "there is already a class %q; merge the two instead", name)
	}
	if class := &q.Classes[id-1]; class.Name != name {
		class.FormerNames = append(class.FormerNames, class.Name)
		class.Name = name
	}
	return nil
}

// DescribeClass replaces a class's description, which becomes one line.
func (q *Question) DescribeClass(id ClassID, description string) error {
	if id = q.Resolve(id); id == 0 {
		return Errorf(NotFound, "%s has no such class", q.Name)
	}
	description = CleanName(strings.Join(strings.Fields(description), " "))
	if utf8.RuneCountInString(description) > MaxDescription || !utf8.ValidString(description) {
		return Invalidf(q.Name, "a class's description must be text of at most %d characters", MaxDescription)
	}
	q.Classes[id-1].Description = description
	return nil
}

// MergeClass makes every label of one class, past and future, mean another.
func (q *Question) MergeClass(from, into ClassID) error {
	from = q.Resolve(from)
	into = q.Resolve(into)
	if from == 0 || into == 0 {
		return Errorf(NotFound, "%s has no such class", q.Name)
	}
	if from == into {
		return Invalidf(q.Name, "a class cannot be merged into itself")
	}
	for i := range q.Classes {
		if c := &q.Classes[i]; c.ID == from || c.MergedInto == from {
			c.MergedInto = into
		}
	}
	return nil
}

func (q *Question) checkClassName(name string) error {
	if strings.EqualFold(name, UnnameableName) {
		return Invalidf(q.Name, "%q is a button of its own and cannot be a class", name)
	}
	return checkName(q.Name, "class", name)
}

func (q *Question) validateClasses() error {
	if len(q.Classes) > MaxClasses {
		return Invalidf(q.Name, "a question can have at most %d classes", MaxClasses)
	}
	seen := make(map[string]bool, len(q.Classes))
	for i, class := range q.Classes {
		if class.ID != ClassID(i+1) || q.Resolve(q.Resolve(class.ID)) != q.Resolve(class.ID) {
			return Invalidf(q.Name, "class %q has a wrong id", class.Name)
		}
		if err := q.checkClassName(class.Name); err != nil {
			return err
		}
		if class.MergedInto == 0 {
			if seen[class.Name] {
				return Invalidf(q.Name, "the class %q is listed twice", class.Name)
			}
			seen[class.Name] = true
		}
	}
	return nil
}

func (q *Question) defineClasses(list string) error {
	names, err := splitNames(list, ',')
	for _, name := range names {
		if _, err := q.AppendClass(name); err != nil {
			return err
		}
	}
	return err
}

func (q *Question) classNames() (names []string) {
	for _, class := range q.LiveClasses() {
		names = append(names, class.Name)
	}
	return names
}

func (q *Question) findClass(name string) (ClassID, error) {
	if id := q.ClassByName(name); id != 0 {
		return id, nil
	}
	return 0, Invalidf(q.Name, "there is no class %.80q", name)
}

// meaning is Resolve, except that a class added since q was read stands for itself.
func (q *Question) meaning(id ClassID) ClassID { return cmp.Or(q.Resolve(id), id) }
