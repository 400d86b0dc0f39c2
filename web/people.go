package web

import (
	"context"
	"slices"

	"labeler/internal/db"
	"labeler/internal/ledger"
	"labeler/internal/question"
	"labeler/templates"
)

func (s *Server) peopleRoutes() {
	s.page(admin, "/team", templates.Team)
	route(s, annotator, "GET /me", "Say who is signed in", s.getMe)
	route(s, admin, "GET /people", "List everyone, with their counts and pace", s.listPeople)
	route(s, admin, "POST /people", "Invite a person, or give them another link or token", s.invitePerson)
	route(s, admin, "PATCH /people/{id}", "Change a person's role, or exclude or restore their labels", s.editPerson)
	route(s, admin, "POST /people/{id}/revoke", "End all of a person's links, sessions and tokens", s.revokePerson)
}

func (s *Server) getMe(ctx context.Context, _ *struct{}) (*reply[question.Person], error) {
	return respond(personOf(ctx), nil)
}

type teamMember struct {
	question.Person
	ledger.Activity
	HasAccess bool `json:"has_access" doc:"They hold a link, a session or a token that works."`
	Excluded  bool `json:"excluded" doc:"Their labels are kept, but count for nothing."`
}

type teamList struct {
	People []teamMember `json:"people"`
}

func (s *Server) listPeople(ctx context.Context, _ *struct{}) (*reply[teamList], error) {
	people, err := s.project.DB.People(ctx)
	if err != nil {
		return nil, err
	}
	access, err := s.project.DB.PeopleWithAccess(ctx)
	if err != nil {
		return nil, err
	}
	var log []question.Label
	s.project.ReadLedger(func(l *ledger.Ledger) { log = l.Log() })
	activity, settings := ledger.ActivityByPerson(log), s.project.Settings()
	var list teamList
	for _, person := range people {
		list.People = append(list.People, teamMember{person, activity[person.ID], access[person.ID], settings.Excludes(person.ID)})
	}
	return respond(list, nil)
}

type invitationRequest struct {
	Name  string        `json:"name"`
	Role  question.Role `json:"role,omitempty" enum:"annotator,admin" default:"annotator" doc:"Someone who is an admin already stays one."`
	Token bool          `json:"token,omitempty" doc:"Give an API token in place of a link."`
}

type invitation struct {
	Person   question.Person `json:"person"`
	Link     string          `json:"link,omitempty"`
	Token    string          `json:"token,omitempty"`
	Promoted bool            `json:"promoted,omitempty" doc:"They were an annotator and are now an admin. Their earlier links, sessions and tokens no longer work."`
}

func (s *Server) invitePerson(ctx context.Context, in *struct{ Body invitationRequest }) (*reply[invitation], error) {
	kind := db.LinkToken
	if in.Body.Token {
		kind = db.APIToken
	}
	invited, err := s.project.DB.Invite(ctx, in.Body.Name, in.Body.Role, kind)
	body := invitation{Person: invited.Person, Promoted: invited.Promoted}
	if in.Body.Token {
		body.Token = invited.Secret
	} else {
		body.Link = SignInLink(s.site.Base(), invited.Secret)
	}
	return respond(body, err)
}

type personChange struct {
	Role     question.Role `json:"role,omitempty" enum:"annotator,admin"`
	Excluded *bool         `json:"excluded,omitempty"`
}

// errOwnAccess keeps a project from being left without an admin.
var errOwnAccess = question.Errorf(question.Conflict, "you cannot take away your own access; another admin can")

func (s *Server) editPerson(ctx context.Context, in *struct {
	ID   question.PersonID `path:"id"`
	Body personChange
}) (*struct{}, error) {
	if _, err := s.project.DB.Person(ctx, in.ID); err != nil {
		return nil, err
	}
	if in.Body.Role == annotator && in.ID == personOf(ctx).ID {
		return nil, errOwnAccess
	}
	if in.Body.Role != "" {
		if err := s.project.DB.SetRole(ctx, in.ID, in.Body.Role); err != nil {
			return nil, err
		}
	}
	if in.Body.Excluded == nil {
		return nil, nil
	}
	return nil, s.project.ChangeSettings(ctx, func(settings *question.Settings) error {
		settings.Excluded = slices.DeleteFunc(settings.Excluded, func(id question.PersonID) bool { return id == in.ID })
		if *in.Body.Excluded {
			settings.Excluded = append(settings.Excluded, in.ID)
		}
		return nil
	})
}

func (s *Server) revokePerson(ctx context.Context, in *struct {
	ID question.PersonID `path:"id"`
}) (*struct{}, error) {
	if in.ID == personOf(ctx).ID {
		return nil, errOwnAccess
	}
	return nil, s.project.DB.Revoke(ctx, in.ID)
}
