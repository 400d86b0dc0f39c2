package labelfile

import (
	"slices"

	"labeler/internal/question"
)

// categories are the kinds of object that COCO and YOLO keep beside a set of points.
type categories struct {
	names []string
	asked *question.Question // whose classes follow the first name, if the project has one for them
}

// categories names one for the question of points and, where the file came with several, one for each of those.
func (c *Content) categories(points *question.Question) categories {
	found := categories{names: []string{points.Name}}
	if q := c.Questions.ByName(cocoClassesName); q != nil && q.Traits().OneClass {
		found.asked = q
		for _, class := range q.LiveClasses() {
			if class.Name != points.Name {
				found.names = append(found.names, class.Name)
			}
		}
	}
	return found
}

// of returns the position of an entry's category among the names.
func (c categories) of(e *Entry) int {
	if c.asked == nil {
		return 0
	}
	answer, _ := e.Answers.For(c.asked.ID)
	return max(0, slices.Index(c.names, c.asked.ClassName(answer.Class)))
}
