package results

import (
	"slices"
	"strconv"
	"strings"

	"labeler/internal/catalog"
	"labeler/internal/fields"
	"labeler/internal/question"
)

// What can be counted.
const (
	PerImage = "image"
	PerEvent = "event"
)

const (
	// batchField can be grouped by in every project, unless a field has its name.
	batchField = "batch"
	// maxRows is far more than anyone reads, and keeps the memory for a table under 100 MB.
	maxRows = 300_000
	// valueSeparator joins a group's values into a key. No field's value holds it.
	valueSeparator = "\x00"
)

// Query says which results are wanted.
type Query struct {
	Question string   `query:"question" doc:"By default, every question but landmarks."`
	By       []string `query:"by,explode" doc:"A field to group by, or batch. Repeatable."`
	Per      string   `query:"per" enum:"image,event" default:"image"`
}

// Check reports why a query cannot be answered in a project, before the model is fitted.
func (query Query) Check(questions question.Questions, images *catalog.Catalog) error {
	if _, err := query.questions(questions); err != nil {
		return err
	}
	_, err := query.fieldNames(images.CurrentFields())
	return err
}

func (query Query) questions(all question.Questions) (question.Questions, error) {
	if query.Question == "" {
		countable := slices.DeleteFunc(slices.Clone(all), func(q question.Question) bool { return !Countable(&q) })
		if len(countable) == 0 {
			return nil, question.Invalidf("question", "results are counts and means, and the project has no classes, tags or slider")
		}
		return countable, nil
	}
	switch q := all.ByName(query.Question); {
	case q == nil:
		return nil, question.Invalidf("question", "the project has no question %q", query.Question)
	case !Countable(q):
		return nil, question.Invalidf("question", "%s asks for landmarks, which have no count or mean", q.Name)
	default:
		return question.Questions{*q}, nil
	}
}

// one is questions for a call that speaks of a single question.
func (query Query) one(all question.Questions) (question.Questions, error) {
	questions, err := query.questions(all)
	if len(questions) > 1 {
		return nil, question.Invalidf("question", "name one, such as %s", questions[0].Name)
	}
	return questions, err
}

// fieldNames returns By as the project spells it.
func (query Query) fieldNames(known *catalog.Fields) (names []string, _ error) {
	for _, asked := range query.By {
		field, found := known.Find(strings.TrimSpace(asked))
		switch {
		case !found && strings.EqualFold(asked, batchField):
			field.Name = batchField
		case !found:
			return nil, question.Invalidf("by", "there is no field %q; choose from %s, or name the folder levels with --fields",
				asked, strings.Join(append(known.Names(), batchField), ", "))
		}
		if slices.Contains(names, field.Name) {
			return nil, question.Invalidf("by", "%s is given twice", field.Name)
		}
		names = append(names, field.Name)
	}
	return names, nil
}

// groups is a grouping with what the table says of it.
type groups struct {
	Grouping
	by []string
	// values holds each group's value of each field. Groups are in the natural order of those.
	values [][]string
}

// group divides the study's images. An event falls in the hour, month and batch of its first image.
func (s *Study) group(query Query) (groups, error) {
	known := s.images.CurrentFields()
	by, err := query.fieldNames(known)
	if err != nil {
		return groups{}, err
	}
	g := groups{by: by, Grouping: Grouping{GroupOf: make([]int32, len(s.ids))}}
	if query.Per == PerEvent {
		if g.Events, err = s.events(known); err != nil {
			return groups{}, err
		}
		g.Events = s.splitEvents(g.Events, known, by)
	}
	_, batchIsField := known.Find(batchField)
	numbers := map[string]int32{}
	var key []byte
	for unit := range g.units() {
		image, _ := s.images.Image(s.ids[unit[0]])
		key = key[:0]
		for _, name := range by {
			if name == batchField && !batchIsField {
				key = strconv.AppendInt(key, int64(s.model.Design.Batches.Of(image.ID)+1), 10)
			} else {
				key = append(key, known.Value(name, image)...)
			}
			key = append(key, valueSeparator...)
		}
		number, seen := numbers[string(key)]
		if !seen {
			number = int32(len(g.values))
			numbers[string(key)] = number
			g.values = append(g.values, strings.Split(string(key), valueSeparator)[:len(by)])
		}
		for _, position := range unit {
			g.GroupOf[position] = number
		}
	}
	g.sort()
	return g, nil
}

// splitEvents divides each event whose images differ in a field other than their time, such as a detector's category.
func (s *Study) splitEvents(events [][]int32, known *catalog.Fields, by []string) [][]int32 {
	for _, name := range by {
		field, found := known.Find(name)
		isTime := field.Origin == fields.FromFile && (name == fields.Hour || name == fields.Month)
		if !found || isTime {
			continue
		}
		parts := make([][]int32, 0, len(events))
		partOf := map[string]int{}
		for _, event := range events {
			clear(partOf)
			for _, position := range event {
				image, _ := s.images.Image(s.ids[position])
				value := known.Value(name, image)
				if _, seen := partOf[value]; !seen {
					partOf[value] = len(parts)
					parts = append(parts, nil)
				}
				parts[partOf[value]] = append(parts[partOf[value]], position)
			}
		}
		events = parts
	}
	return events
}

func (g *groups) sort() {
	g.Groups = len(g.values)
	order := make([]int32, g.Groups)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return slices.CompareFunc(g.values[a], g.values[b], catalog.CompareNaturally) })
	ranks := make([]int32, g.Groups)
	values := make([][]string, g.Groups)
	for rank, number := range order {
		ranks[number] = int32(rank)
		values[rank] = g.values[number]
	}
	g.values = values
	for position, number := range g.GroupOf {
		g.GroupOf[position] = ranks[number]
	}
}

// events lists each event's positions in order of capture. An image of no event is one by itself.
func (s *Study) events(known *catalog.Fields) ([][]int32, error) {
	all := known.Events()
	if all.Len() == 0 {
		return nil, question.Invalidf("per", "there are no events, since no image has a capture time; count per image instead")
	}
	var events [][]int32
	listed := make([]bool, len(s.ids))
	for number := 1; number <= all.Len(); number++ {
		var event []int32
		for _, id := range all.Items(number) {
			if position, found := slices.BinarySearch(s.ids, id); found {
				event = append(event, int32(position))
				listed[position] = true
			}
		}
		if len(event) > 0 {
			events = append(events, event)
		}
	}
	for position := range s.ids {
		if !listed[position] {
			events = append(events, []int32{int32(position)})
		}
	}
	return events, nil
}
