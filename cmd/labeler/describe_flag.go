package main

import (
	"fmt"
	"strings"

	"labeler/internal/question"
)

type describeFlag struct {
	Describe []string `group:"Questions, each repeatable" sep:"none" placeholder:"CLASS=TEXT" help:"Say what a class or tag looks like, to annotators and to --words."`
}

// applyDescriptions describes the class of that name in each question that has one.
func (f describeFlag) applyDescriptions(questions question.Questions) error {
	for _, value := range f.Describe {
		name, description, given := strings.Cut(value, "=")
		if !given {
			return fmt.Errorf("--describe %s: write CLASS=TEXT, such as 'piglet=a small striped wild pig'", value)
		}
		found := false
		for i := range questions {
			if class := questions[i].ClassByName(name); class != 0 {
				found = true
				if err := questions[i].DescribeClass(class, description); err != nil {
					return fmt.Errorf("--describe %s: %w", name, err)
				}
			}
		}
		if !found {
			return fmt.Errorf("--describe %s: no question has a class or tag %q", value, name)
		}
	}
	return nil
}
