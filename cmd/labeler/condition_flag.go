package main

import (
	"errors"
	"fmt"
	"strings"

	"labeler/internal/question"
)

type conditionFlag struct {
	OnlyIf []string `group:"Questions, each repeatable" sep:"none" placeholder:"NAME:QUESTION=A,B" help:"Ask NAME only if QUESTION is answered with one of these classes or, with !=, with none of them."`
}

// applyConditions sets the conditions that the flag gives. The questions may come from the project as well as from flags.
func (f conditionFlag) applyConditions(questions question.Questions) error {
	for _, value := range f.OnlyIf {
		if err := setCondition(questions, value); err != nil {
			return fmt.Errorf("--only-if %s: %w", value, err)
		}
	}
	return nil
}

// setCondition reads a value such as "count,sex:species!=empty".
func setCondition(questions question.Questions, value string) error {
	subjects, classes, _ := strings.Cut(value, "=")
	subjects, not := strings.CutSuffix(subjects, "!")
	names, aboutName, found := strings.Cut(subjects, ":")
	if !found || strings.TrimSpace(classes) == "" {
		return errors.New("write it like 'count,sex:species!=empty'")
	}
	about := questions.ByName(question.CleanName(aboutName))
	if about == nil || !about.Traits().HasClasses {
		return fmt.Errorf("there is no question %q with classes or tags", aboutName)
	}
	listed := question.Question{Name: about.Name, Kind: question.Classes}
	if err := listed.Define(classes); err != nil {
		return err
	}
	condition := &question.Condition{Question: about.ID, Not: not}
	for _, class := range listed.Classes {
		id := about.ClassByName(class.Name)
		if id == 0 && !about.Open {
			return fmt.Errorf("%s has no class %q", about.Name, class.Name)
		}
		if id == 0 {
			var err error
			if id, err = about.AppendClass(class.Name); err != nil {
				return err
			}
		}
		condition.Classes = append(condition.Classes, id)
	}
	for name := range strings.SplitSeq(names, ",") {
		q := questions.ByName(question.CleanName(name))
		if q == nil {
			return fmt.Errorf("there is no question %q", name)
		}
		q.OnlyIf = condition
	}
	return nil
}
