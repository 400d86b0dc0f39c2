package fields

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/question"
)

// The fields that come from a file's metadata.
const (
	Camera   = "camera"
	Month    = "month"
	Hour     = "hour"
	Sequence = "sequence"
	// Detection is the category that a detector gave a box.
	Detection = "detection"
)

// Metadata says what any of a project's files tells of itself.
type Metadata struct{ Camera, Time, Sequence, Detection bool }

// Origin is where a field's values come from.
type Origin string

// The origins. Where several give one field, a table comes first and the file last.
const (
	FromTable  Origin = "table"
	FromFolder Origin = "folder"
	FromFile   Origin = "file"
)

// Field is one fact about the items.
type Field struct {
	Name   string
	Origin Origin
	// Numeric says that its values are whole numbers.
	Numeric bool

	column *Column
	read   func(question.Image) string
}

// Set is the fields of a project. It never changes.
type Set struct {
	settings Settings
	columns  []Column
	fields   []Field
	// cameraLevels is the number of folder levels that name a camera, or 0 if none is called that.
	cameraLevels int
}

// NewSet lists the folder levels, then the columns, then what the files tell.
func NewSet(settings Settings, columns []Column, metadata Metadata) *Set {
	s := &Set{settings: settings, columns: columns, cameraLevels: indexOf(settings.Levels, Camera) + 1}
	for depth, name := range settings.Levels {
		if name != unnamedLevel {
			s.add(Field{Name: name, Origin: FromFolder, read: func(item question.Image) string { return folderAt(item.Path, depth) }})
		}
	}
	for i := range columns {
		s.add(Field{Name: columns[i].Name, Origin: FromTable, column: &columns[i]})
	}
	if metadata.Camera {
		s.add(Field{Name: Camera, Origin: FromFile, read: func(item question.Image) string { return item.Camera }})
	}
	if metadata.Time {
		s.add(Field{Name: Month, Origin: FromFile, read: monthOf})
		s.add(Field{Name: Hour, Origin: FromFile, Numeric: true, read: hourOf})
	}
	if metadata.Sequence {
		s.add(Field{Name: Sequence, Origin: FromFile, Numeric: true, read: sequenceOf})
	}
	if metadata.Detection {
		s.add(Field{Name: Detection, Origin: FromFile, read: func(item question.Image) string { return item.Detection.Category }})
	}
	return s
}

func (s *Set) add(field Field) {
	at := indexOf(s.Names(), field.Name)
	switch {
	case at < 0:
		s.fields = append(s.fields, field)
	case field.column != nil:
		s.fields[at].Origin = FromTable
		s.fields[at].column = field.column
	}
}

// folderAt returns "" for a file that does not lie so deep.
func folderAt(path string, depth int) string {
	for range depth {
		_, path, _ = strings.Cut(path, "/")
	}
	if folder, _, inside := strings.Cut(path, "/"); inside {
		return question.CleanName(folder)
	}
	return ""
}

func monthOf(item question.Image) string {
	if item.CapturedAt.IsZero() {
		return ""
	}
	return item.CapturedAt.Format("2006-01")
}

func hourOf(item question.Image) string {
	if item.CapturedAt.IsZero() {
		return ""
	}
	return strconv.Itoa(item.CapturedAt.Hour())
}

func sequenceOf(item question.Image) string {
	if item.Sequence == 0 {
		return ""
	}
	return strconv.Itoa(item.Sequence)
}

// WithoutTables returns the fields to which no table adds anything.
func (s *Set) WithoutTables() *Set {
	plain := *s
	plain.columns = nil
	plain.fields = slices.DeleteFunc(slices.Clone(s.fields), func(field Field) bool { return field.column != nil })
	return &plain
}

// KeyedColumns lists the columns that are joined by other fields, and so hold for images outside the project too.
func (s *Set) KeyedColumns() []Column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(column Column) bool { return len(column.By) == 0 })
}

// Settings returns those that the set was made with.
func (s *Set) Settings() Settings { return s.settings }

// All lists the fields, which the caller must not change.
func (s *Set) All() []Field { return s.fields }

// Names lists the names of the fields.
func (s *Set) Names() []string {
	names := make([]string, len(s.fields))
	for i, field := range s.fields {
		names[i] = field.Name
	}
	return names
}

// Find returns the field with a name, in any letter case.
func (s *Set) Find(name string) (Field, bool) {
	for _, field := range s.fields {
		if strings.EqualFold(field.Name, name) {
			return field, true
		}
	}
	return Field{}, false
}

// Value returns an item's value of a field, or "" if it has none. Copies in other folders may have other values.
func (s *Set) Value(name string, item question.Image) (value string) {
	field, _ := s.Find(name)
	if field.column != nil {
		value = s.lookUp(field.column, item)
	}
	if value == "" && field.read != nil {
		value = field.read(item)
	}
	return value
}

// cardFolders are those that a camera makes on its card, and starts anew every so many photos.
var cardFolders = regexp.MustCompile(`(?i)(^|/)DCIM/([1-9]\d\d\w{5}/)?$`)

// deploymentFields are the names, the most telling first, of the fields that say which camera an item is from.
var deploymentFields = []string{"deploymentID", "deployment", Camera}

// Camera returns a name that is the same for the items of one camera in one place. It is the folder, down to the
// level called camera if there is one, then any camera or deployment that a table gives, and what the file says.
func (s *Set) Camera(item question.Image) string {
	folder := item.Path[:strings.LastIndexByte(item.Path, '/')+1]
	if s.cameraLevels > 0 {
		levels := strings.SplitAfter(folder, "/")
		folder = strings.Join(levels[:min(s.cameraLevels, len(levels))], "")
	} else if strings.Contains(strings.ToUpper(folder), "DCIM/") {
		folder = cardFolders.ReplaceAllString(folder, "$1")
	}
	words := []string{strings.TrimSuffix(folder, "/"), "", item.Camera}
	for _, name := range deploymentFields {
		if field, _ := s.Find(name); field.column != nil && words[1] == "" {
			words[1] = s.lookUp(field.column, item)
		}
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}
