package project

import (
	"context"
	"slices"
	"sync"
	"time"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
)

const (
	suggestionsDocument = "suggestion_counts"
	// The counts are no labels, so they are stored this often, and never in the way of one.
	suggestionsInterval = 5 * time.Second
	// maxOpenTasks bounds the memory for tasks that were never answered.
	maxOpenTasks = 10_000
)

// SuggestionCounts say how often a person's first answer to a question was the model's.
type SuggestionCounts struct {
	Person   question.PersonID   `json:"person"`
	Question question.QuestionID `json:"question"`
	// Shown counts the tasks with a suggestion, and Blind the audits, whose guess was kept from view.
	Shown    int `json:"shown"`
	Accepted int `json:"accepted"`
	Blind    int `json:"blind"`
	Agreed   int `json:"agreed"`
}

// suggestionLog compares answers with what the model guessed when their task was handed out.
type suggestionLog struct {
	mu       sync.Mutex
	open     map[openTask]openGuesses
	counts   []SuggestionCounts
	changed  bool
	storedAt time.Time
}

type openTask struct {
	person question.PersonID
	image  question.ImageID
}

type openGuesses struct {
	answers question.Answers
	blind   bool
}

// noteTask remembers the guesses behind a task. A second opinion has none, since the model may have learnt its image.
func (p *Project) noteTask(person question.PersonID, task *Task) {
	if task == nil {
		return
	}
	guesses := openGuesses{blind: task.Blind}
	if task.Suggestion != nil {
		guesses.answers = task.Suggestion.Answers()
	} else if model := p.Model(); task.Blind && !model.HasLearnt(task.Image.ID) {
		guesses.answers = model.Predict([]question.ImageID{task.Image.ID})[0].Answers()
	}
	guesses.answers = slices.DeleteFunc(guesses.answers, func(a question.Answer) bool { return task.Saved.Covers(a.Question) })
	s := &p.suggestions
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil || len(s.open) >= maxOpenTasks {
		s.open = map[openTask]openGuesses{}
	}
	s.open[openTask{person, task.Image.ID}] = guesses
}

// noteAnswers counts the first answers to a task.
func (s *labelStore) noteAnswers(r Request) {
	if r.Kind != question.ByLease {
		return
	}
	var questions question.Questions
	s.ReadLedger(func(l *ledger.Ledger) { questions = l.Questions() })
	s.suggestions.count(r.Person, r.Edits[0], questions)
}

func (s *suggestionLog) count(person question.PersonID, edit Edit, questions question.Questions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	guesses := s.open[openTask{person, edit.Image}]
	delete(s.open, openTask{person, edit.Image})
	for _, guess := range guesses.answers {
		q := questions.ByID(guess.Question)
		answer, answered := edit.Verdict.Answers.For(guess.Question)
		if q == nil || q.Traits().HasPoints || !answered || answer.CantTell {
			continue
		}
		counts := s.countsOf(person, q.ID)
		all := &counts.Shown
		same := &counts.Accepted
		if guesses.blind {
			all = &counts.Blind
			same = &counts.Agreed
		}
		*all++
		if !q.Conflict(guess, answer, question.Image{}) {
			*same++
		}
		s.changed = true
	}
}

func (s *suggestionLog) countsOf(person question.PersonID, q question.QuestionID) *SuggestionCounts {
	at := slices.IndexFunc(s.counts, func(c SuggestionCounts) bool { return c.Person == person && c.Question == q })
	if at < 0 {
		at = len(s.counts)
		s.counts = append(s.counts, SuggestionCounts{Person: person, Question: q})
	}
	return &s.counts[at]
}

// store keeps the counts if they have changed, and were last stored before a time.
func (s *suggestionLog) store(ctx context.Context, d *db.DB, before time.Time) error {
	s.mu.Lock()
	if !s.changed || s.storedAt.After(before) {
		s.mu.Unlock()
		return nil
	}
	counts := slices.Clone(s.counts)
	s.changed = false
	s.storedAt = time.Now()
	s.mu.Unlock()
	_, err := db.ChangeDocument(ctx, d, suggestionsDocument, func(stored *[]SuggestionCounts) error {
		*stored = counts
		return nil
	})
	return err
}

// SuggestionCounts returns the counts of every person and question.
func (p *Project) SuggestionCounts() []SuggestionCounts {
	p.suggestions.mu.Lock()
	defer p.suggestions.mu.Unlock()
	return slices.Clone(p.suggestions.counts)
}
