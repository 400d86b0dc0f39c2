package web

import (
	"context"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
)

func (s *Server) actionRoutes() {
	route(s, annotator, "GET /actions", "List your latest actions that have not been undone", s.listActions)
	route(s, annotator, "POST /actions", "Store a correction, an event or a grid screen as one action", s.storeAction)
	route(s, annotator, "POST /actions/{id}/undo", "Undo one of your actions; to redo it, undo the undo", s.undoAction)
	route(s, annotator, "GET /images/{id}/label", "Get your label for an image or, for an admin, the consensus", s.getLabel)
}

type imageLabel struct {
	Image   imageBody      `json:"image"`
	Verdict VerdictBody    `json:"verdict"`
	Saved   map[string]any `json:"saved,omitempty" doc:"The answers that the image has to the questions that the verdict leaves out."`
}

func (s *Server) imageLabelJSON(id question.ImageID, verdict question.Verdict) imageLabel {
	image, _ := s.project.Catalog.Image(id)
	questions := s.project.Questions()
	var saved question.Answers
	// An image that the person has not answered for may still come to them for a blind opinion.
	if !verdict.Empty() {
		s.project.ReadLedger(func(l *ledger.Ledger) { saved = slices.Clone(l.Consensus(id).Answers) })
		saved = slices.DeleteFunc(saved, func(a question.Answer) bool { return verdict.Covers(a.Question) })
	}
	return imageLabel{imageJSON(image), verdictJSON(questions, verdict), questions.FormatAnswers(saved)}
}

type recentAction struct {
	Action question.ActionID   `json:"action" doc:"What to undo in order to take it back."`
	Kind   question.ActionKind `json:"kind"`
	Labels []imageLabel        `json:"labels"`
	Screen *project.Subject    `json:"screen,omitempty" doc:"The commonest answer of a grid screen."`
}

type actionList struct {
	Actions []recentAction `json:"actions" nullable:"false" doc:"Newest first."`
	Images  int            `json:"images" doc:"How many images you have labelled in all."`
}

func (s *Server) listActions(ctx context.Context, in *struct {
	Limit int `query:"limit" default:"30" minimum:"1" maximum:"100"`
}) (*reply[actionList], error) {
	recent, images, err := s.project.Recent(ctx, personOf(ctx).ID, in.Limit)
	list := actionList{make([]recentAction, len(recent)), images}
	for i, r := range recent {
		list.Actions[i] = recentAction{Action: r.Action, Kind: r.Kind, Screen: r.Subject}
		for _, label := range r.Labels {
			list.Actions[i].Labels = append(list.Actions[i].Labels, s.imageLabelJSON(label.Image, label.Verdict))
		}
	}
	return respond(list, err)
}

type actionLabel struct {
	Image question.ImageID `json:"image"`
	VerdictBody
	Withdraw []string `json:"withdraw,omitempty" doc:"Questions whose answers you take back. It takes back \"unnameable\" too."`
}

type actionRequest struct {
	Key    string              `json:"key,omitempty" maxLength:"100" doc:"Any text of yours. A request with a key that you have used before stores nothing."`
	Kind   question.ActionKind `json:"kind" enum:"correction,burst,grid,settle" doc:"A burst labels frames of one event. Bursts and grids leave out audit images, and bursts also frames that have a label or are with someone else. To settle is to overrule other answers to the questions named, which only an admin may."`
	Lease  string              `json:"lease,omitempty" maxLength:"200" doc:"For a burst, the lease of the frame that you were shown, which is never left out."`
	Labels []actionLabel       `json:"labels" minItems:"1" maxItems:"500" doc:"Your earlier answers to questions that a label leaves out are kept."`
}

type actionReceipt struct {
	Action  question.ActionID  `json:"action"`
	LeftOut []question.ImageID `json:"left_out,omitempty" doc:"The images of a burst or a grid that were not labelled."`
}

func (s *Server) storeAction(ctx context.Context, in *struct{ Body actionRequest }) (*reply[actionReceipt], error) {
	request, err := s.parseAction(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	action, err := s.project.Store(ctx, request)
	if err != nil {
		return nil, err
	}
	receipt := actionReceipt{Action: action}
	s.project.ReadLedger(func(l *ledger.Ledger) {
		stored := l.OfAction(action)
		for _, edit := range request.Edits {
			if !slices.ContainsFunc(stored, func(label question.Label) bool { return label.Image == edit.Image }) {
				receipt.LeftOut = append(receipt.LeftOut, edit.Image)
			}
		}
	})
	return respond(receipt, nil)
}

func (s *Server) parseAction(ctx context.Context, body actionRequest) (request project.Request, err error) {
	person := personOf(ctx)
	if body.Kind == question.BySettling && person.Role != admin {
		return request, question.Errorf(question.Forbidden, "only an admin can settle a label")
	}
	request = project.Request{Person: person.ID, Kind: body.Kind, Key: clientKey(body.Key), Withdraws: map[question.ImageID][]question.QuestionID{}}
	if body.Lease != "" {
		if request.Lease, err = s.project.ParseLease(person.ID, body.Lease); err != nil {
			return request, err
		}
	}
	for _, label := range body.Labels {
		for _, name := range label.Withdraw {
			q := s.project.Questions().ByName(name)
			if q == nil {
				return request, question.Invalidf("withdraw", "there is no question %.80q", name)
			}
			request.Withdraws[label.Image] = append(request.Withdraws[label.Image], q.ID)
		}
		edit := project.Edit{Image: label.Image}
		if len(label.Withdraw) == 0 || len(label.Answers) > 0 || label.Unnameable {
			if edit.Verdict, err = s.parseVerdict(ctx, label.Image, label.VerdictBody); err != nil {
				return request, err
			}
		}
		request.Edits = append(request.Edits, edit)
	}
	return request, nil
}

// clientKey keeps a client's keys apart from those that format version 1 gave to leases and undos.
func clientKey(key string) string {
	if key == "" {
		return ""
	}
	return "client " + key
}

func (s *Server) undoAction(ctx context.Context, in *struct {
	ID question.ActionID `path:"id"`
}) (*reply[actionReceipt], error) {
	action, err := s.project.Undo(ctx, personOf(ctx).ID, in.ID)
	return respond(actionReceipt{Action: action}, err)
}

type standingLabel struct {
	Label imageLabel          `json:"label"`
	Kind  question.ActionKind `json:"kind" enum:"correction,settle" doc:"The kind of action that changes it."`
}

func (s *Server) getLabel(ctx context.Context, in *ImagePath) (*reply[standingLabel], error) {
	if _, ok := s.project.Catalog.Image(in.Image); !ok {
		return nil, in.notFound()
	}
	person, kind := personOf(ctx), question.ByCorrection
	var verdict question.Verdict
	s.project.ReadLedger(func(l *ledger.Ledger) {
		verdict = l.LabelBy(in.Image, person.ID).Verdict
		if c := l.Consensus(in.Image); person.Role == admin && (c.Labels > 1 || c.Labels == 1 && c.Person != person.ID) {
			verdict, kind = c.Verdict, question.BySettling
		}
	})
	return respond(standingLabel{s.imageLabelJSON(in.Image, verdict), kind}, nil)
}
