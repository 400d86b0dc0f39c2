// Command engine is the Go half of bench/engine.py and bench/emoc_check.py. It runs
// the job given as JSON on standard input, and prints the result as JSON.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"labeler/internal/al"
	"labeler/internal/model"
	"labeler/internal/question"
)

// job describes one measurement.
type job struct {
	// Run is "steps", "team", "curve" or "scores".
	Run string
	// Table is a file of float32 rows: Width features, and then the answer.
	Table string
	Width int
	// Sliders is the number of sliders that all take the answer. With none, the answer is a class from 1.
	Sliders int
	Options model.Options
	// The first Initial rows are labelled at the start, and Labels more are then chosen, Batch at a time.
	Initial, Labels, Batch int
	// Held is the number of images that are out with annotators.
	Held int
	// The last Test rows are scored and never chosen.
	Test int
	// Profile names a file for a CPU profile.
	Profile string

	table al.Matrix
}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	if err := j.mapTable(); err != nil {
		return err
	}
	if j.Profile != "" {
		file, err := os.Create(j.Profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	measure := map[string]func(context.Context) (any, error){"steps": j.steps, "team": j.team, "curve": j.curve, "scores": j.scores}[j.Run]
	if measure == nil {
		return fmt.Errorf("there is no job %q", j.Run)
	}
	result, err := measure(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func (j *job) mapTable() error {
	file, err := os.Open(j.Table)
	if err != nil {
		return err
	}
	defer file.Close()
	bytes, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	data := unsafe.Slice((*float32)(unsafe.Pointer(&bytes[0])), len(bytes)/4)
	j.table = al.Matrix{Data: data, Rows: len(data) / (j.Width + 1), Cols: j.Width + 1, Stride: j.Width + 1}
	return nil
}

func (j *job) features() al.Matrix { return j.table.Columns(0, j.Width) }

func (j *job) questions() question.Questions {
	if j.Sliders == 0 {
		return question.Questions{{ID: 1, Name: "class", Kind: question.Classes}}
	}
	var questions question.Questions
	for i := range j.Sliders {
		questions.Add(question.Question{Name: fmt.Sprint("slider ", i), Kind: question.Slider, Max: 100})
	}
	return questions
}

func (j *job) example(row int) model.Example {
	answer := j.table.At(row, j.Width)
	answers := question.Answers{{Question: 1, Class: question.ClassID(answer)}}
	if j.Sliders > 0 {
		answers = make(question.Answers, j.Sliders)
		for i := range answers {
			answers[i] = question.Answer{Question: question.QuestionID(i + 1), Value: float64(answer)}
		}
	}
	return model.Example{Row: row, Verdict: question.Verdict{Answers: answers}}
}
