package web

import (
	"context"
	"slices"

	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/report"
)

type matchCount struct {
	Images   int `json:"images"`
	Reserved int `json:"reserved" doc:"Those of them that await an audit."`
}

func (s *Server) countMatches(ctx context.Context, in *GalleryFilter) (*reply[matchCount], error) {
	filter, _, err := s.galleryFilter(ctx, in)
	if err != nil {
		return nil, err
	}
	var count matchCount
	err = s.progress.EachMatch(ctx, filter, report.NoGuesses, func(item report.Item) {
		count.Images++
		if item.Reserved {
			count.Reserved++
		}
	})
	return respond(count, err)
}

type bulkRequest struct {
	Key    string             `json:"key,omitempty" maxLength:"100" doc:"Any text of yours. A request with a key that you have used before stores nothing."`
	Do     project.BulkVerb   `json:"do" enum:"label,add_tag,remove_tag,accept,set_aside,reopen" doc:"Tags and accepted guesses are those of the query's question. To reopen is to take back accept and set_aside."`
	Images []question.ImageID `json:"images,omitempty" maxItems:"20000" doc:"The images to change. The query's filters are then not applied."`
	All    bool               `json:"all,omitempty" doc:"Change all the images that pass the query's filters."`
	Except []question.ImageID `json:"except,omitempty" maxItems:"20000" doc:"With all, the images to leave alone."`
	VerdictBody
	Tag   string                      `json:"tag,omitempty" doc:"The name of the tag to add or remove."`
	Shown map[question.ImageID]string `json:"shown,omitempty" doc:"With accept, the class that you were shown for some images, by id. One whose guess has changed since is left out."`
}

type bulkQuery struct {
	GalleryFilter
	Body bulkRequest
}

func (s *Server) storeBulk(ctx context.Context, in *bulkQuery) (*reply[project.BulkOutcome], error) {
	body := &in.Body
	filter, q, err := s.galleryFilter(ctx, &in.GalleryFilter)
	if err != nil {
		return nil, err
	}
	if body.All == (len(body.Images) > 0) {
		return nil, question.Invalidf("images", "list the images, or else set all")
	}
	if !body.All {
		filter = report.Filter{Question: q.ID, Ranking: body.Images}
	}
	bulk := project.Bulk{Person: personOf(ctx).ID, Key: clientKey(body.Key), Verb: body.Do, Question: q.ID}
	if err := s.parseBulk(&bulk, body, q); err != nil {
		return nil, err
	}
	// To give the model's own answer to whatever it picked out, unseen, is to accept that answer.
	guessed := body.Do == project.BulkAccept || filter.AsksModel()
	guessing := report.NoGuesses
	if guessed {
		guessing = report.WholeGuesses
	}
	bulk.Guesses = map[question.ImageID]question.Verdict{}
	slices.Sort(body.Except)
	err = s.progress.EachMatch(ctx, filter, guessing, func(item report.Item) {
		id := item.Image.ID
		if _, excepted := slices.BinarySearch(body.Except, id); excepted {
			return
		}
		bulk.Images = append(bulk.Images, id)
		if guess := item.Acceptable(q.ID); guessed && body.wasShown(id, q, guess) {
			bulk.Guesses[id] = guess
		}
	})
	if err != nil {
		return nil, err
	}
	if len(bulk.Images) == 0 && body.Key == "" {
		return nil, question.Errorf(question.Conflict, "nothing was changed: no image matches")
	}
	return respond(s.project.StoreBulk(ctx, bulk))
}

func (s *Server) parseBulk(bulk *project.Bulk, body *bulkRequest, q *question.Question) (err error) {
	switch body.Do {
	case project.BulkLabel:
		questions := s.project.Questions()
		bulk.Verdict.Unnameable = body.Unnameable
		if bulk.Verdict.Answers, err = questions.ParseAnswers(body.Answers); err != nil {
			return err
		}
		if slices.ContainsFunc(bulk.Verdict.Answers, func(a question.Answer) bool { return len(a.Points) > 0 }) {
			return question.Invalidf("answers", "points are placed one image at a time")
		}
		return questions.Check(bulk.Verdict, question.Image{})
	case project.BulkAddTag, project.BulkRemoveTag:
		if bulk.Tag = q.ClassByName(body.Tag); bulk.Tag == 0 || q.Traits().OneClass {
			return question.Invalidf("tag", "the question %q has no tag %.80q", q.Name, body.Tag)
		}
	case project.BulkAccept:
		if q.ID == 0 || q.Traits().HasPoints {
			return question.Invalidf("question", "only classes, tags and sliders can be accepted")
		}
	case project.BulkSetAside, project.BulkReopen:
	}
	return nil
}

func (r *bulkRequest) wasShown(id question.ImageID, q *question.Question, guess question.Verdict) bool {
	shown, named := r.Shown[id]
	answer, _ := guess.Answers.For(q.ID)
	return !named || answer.Has(q.ClassByName(shown))
}
