package question

import (
	"maps"
	"math"
	"slices"
)

// ParseAnswers reads answers in the API's form, as encoding/json decodes it:
//
//	{"species": "fox", "age": 12.5, "pose": {"nose": [x, y], "tail": null}, "sex": null}
//
// A class may also be given as {"id": 7}, and null means "can't tell".
// Ranges are left to Check.
func (qs Questions) ParseAnswers(wire map[string]any) (Answers, error) {
	var answers Answers
	for _, name := range slices.Sorted(maps.Keys(wire)) {
		q := qs.ByName(name)
		if q == nil {
			return nil, Invalidf(name, "there is no such question")
		}
		if _, twice := answers.For(q.ID); twice {
			return nil, Invalidf(name, "it is answered twice")
		}
		answer, err := q.Parse(wire[name])
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// Parse reads one answer in the API's form.
func (q *Question) Parse(wire any) (Answer, error) {
	if wire == nil {
		return Answer{Question: q.ID, CantTell: true}, nil
	}
	answer, err := q.rules().parse(q, wire)
	answer.Question = q.ID
	return answer, err
}

// parseClass reads a class given by its name, or as {"id": 7}.
func (q *Question) parseClass(wire any) (ClassID, error) {
	switch class := wire.(type) {
	case string:
		return q.findClass(class)
	case map[string]any:
		if id, ok := class["id"].(float64); ok && id == math.Trunc(id) && within(id, 1, float64(len(q.Classes))) {
			return q.Resolve(ClassID(id)), nil
		}
	}
	return 0, Invalidf(q.Name, `the answer must be a class's name, its id as {"id": 1}, or null`)
}

// NewClasses lists the names in an answer of the API's form that an open question would have to add.
func (q *Question) NewClasses(wire any) (names []string) {
	given, several := wire.([]any)
	if !several {
		given = []any{wire}
	}
	for _, class := range given {
		if name, named := class.(string); named && q.Open && q.Traits().HasClasses && q.ClassByName(name) == 0 {
			names = append(names, name)
		}
	}
	return names
}

// FormatAnswers is the inverse of ParseAnswers. Classes are given by name.
func (qs Questions) FormatAnswers(answers Answers) map[string]any {
	wire := make(map[string]any, len(answers))
	for _, a := range answers {
		if q := qs.ByID(a.Question); q != nil {
			wire[q.Name] = q.Format(a)
		}
	}
	return wire
}

// Format returns one answer in the API's form.
func (q *Question) Format(a Answer) any {
	if a.CantTell {
		return nil
	}
	return q.rules().format(q, a)
}
