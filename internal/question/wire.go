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
		answer, err := q.parse(wire[name])
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func (q *Question) parse(wire any) (Answer, error) {
	answer := Answer{Question: q.ID, CantTell: wire == nil}
	var err error
	switch {
	case answer.CantTell:
	case q.Kind == Classes:
		answer.Class, err = q.parseClass(wire)
	case q.Kind == Slider:
		var ok bool
		if answer.Value, ok = wire.(float64); !ok {
			err = Invalidf(q.Name, "the answer must be a number from %v to %v, or null", q.Min, q.Max)
		}
	case q.Kind == Landmarks:
		answer.Points, err = q.parsePoints(wire)
	}
	return answer, err
}

func (q *Question) parseClass(wire any) (ClassID, error) {
	switch class := wire.(type) {
	case string:
		if id := q.ClassByName(class); id != 0 {
			return id, nil
		}
		return 0, Invalidf(q.Name, "there is no class %.80q", class)
	case map[string]any:
		if id, ok := class["id"].(float64); ok && id == math.Trunc(id) && within(id, 1, float64(len(q.Classes))) {
			return q.Resolve(ClassID(id)), nil
		}
	}
	return 0, Invalidf(q.Name, `the answer must be a class's name, its id as {"id": 1}, or null`)
}

func (q *Question) parsePoints(wire any) ([]Point, error) {
	named, ok := wire.(map[string]any)
	if !ok || len(named) == 0 {
		return nil, Invalidf(q.Name, "the answer must give each point as [x, y] or null")
	}
	for name := range named {
		if !slices.Contains(q.Points, name) {
			return nil, Invalidf(q.Name+"."+name, "there is no such point")
		}
	}
	// A client that has not heard of the newest points leaves out the last ones.
	points := make([]Point, len(named))
	for i := range points {
		value, given := named[q.Points[i]]
		point, ok := parsePoint(value)
		if !given || !ok {
			return nil, Invalidf(q.Name+"."+q.Points[i], "the point must be [x, y], or null if it is not visible")
		}
		points[i] = point
	}
	return points, nil
}

func parsePoint(wire any) (Point, bool) {
	pair, _ := wire.([]any)
	if len(pair) != 2 {
		return Point{Hidden: true}, wire == nil
	}
	x, xOK := pair[0].(float64)
	y, yOK := pair[1].(float64)
	return Point{X: x, Y: y}, xOK && yOK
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
	switch {
	case a.CantTell:
		return nil
	case q.Kind == Classes:
		return q.ClassName(a.Class)
	case q.Kind == Slider:
		return a.Value
	}
	points := make(map[string]any, len(q.Points))
	for i, name := range q.Points {
		points[name] = nil
		if p := a.Point(i); !p.Hidden {
			points[name] = []any{p.X, p.Y}
		}
	}
	return points
}
