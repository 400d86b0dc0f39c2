package db

import (
	"context"
	"database/sql"
	"errors"

	"labeler/internal/question"
)

const personColumns = `id, name, role, revoked`

func scanPerson(row interface{ Scan(...any) error }) (p question.Person, err error) {
	err = row.Scan(&p.ID, &p.Name, &p.Role, &p.Revoked)
	if errors.Is(err, sql.ErrNoRows) {
		err = question.Errorf(question.NotFound, "there is no such person")
	}
	return p, err
}

// Person returns the person with that id.
func (d *DB) Person(ctx context.Context, id question.PersonID) (question.Person, error) {
	return scanPerson(d.readers.QueryRowContext(ctx, `SELECT `+personColumns+` FROM people WHERE id = ?`, id))
}

// PersonNamed returns the person with that name.
func (d *DB) PersonNamed(ctx context.Context, name string) (question.Person, error) {
	return scanPerson(d.readers.QueryRowContext(ctx, `SELECT `+personColumns+` FROM people WHERE name = ?`, question.CleanName(name)))
}

// People returns everyone, in the order in which they joined.
func (d *DB) People(ctx context.Context) (people []question.Person, err error) {
	err = eachRow(ctx, d.readers, func(rows *sql.Rows) error {
		person, err := scanPerson(rows)
		people = append(people, person)
		return err
	}, `SELECT `+personColumns+` FROM people ORDER BY id`)
	return people, err
}

// PersonNames returns everyone's name by id.
func (d *DB) PersonNames(ctx context.Context) (map[question.PersonID]string, error) {
	people, err := d.People(ctx)
	names := make(map[question.PersonID]string, len(people))
	for _, person := range people {
		names[person.ID] = person.Name
	}
	return names, err
}

// EnsurePerson returns the person with that name, adding an annotator without access if there is none.
func (d *DB) EnsurePerson(ctx context.Context, name string) (person question.Person, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		person, err = ensurePerson(ctx, tx, name)
		return err
	})
	return person, err
}

func ensurePerson(ctx context.Context, tx *sql.Tx, name string) (question.Person, error) {
	name, err := question.PersonName(name)
	if err != nil {
		return question.Person{}, err
	}
	return scanPerson(tx.QueryRowContext(ctx, `
		INSERT INTO people (name, role) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET name = name RETURNING `+personColumns, name, question.Annotator))
}

// Invitation is a new secret for a person.
type Invitation struct {
	Person question.Person
	Secret string
	// Promoted says that the person was an annotator with access. Their earlier secrets
	// have been ended, since they were handed out, and perhaps shared, as an annotator's.
	Promoted bool
}

// Invite gives the named person access. It may raise their role and never lowers it.
func (d *DB) Invite(ctx context.Context, name string, role question.Role, kind TokenKind) (invitation Invitation, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		person, err := ensurePerson(ctx, tx, name)
		if err != nil {
			return err
		}
		invitation, err = invite(ctx, tx, person, role, kind)
		return err
	})
	return invitation, err
}

// InviteFirstAdmin makes a sign-in link for the admin whom a project starts with. It
// returns no secret if their access, or their role, has been taken away since.
func (d *DB) InviteFirstAdmin(ctx context.Context, name string) (invitation Invitation, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		// An annotator of that name may have come with an import, before the project had any admin.
		var takenAway bool
		err := tx.QueryRowContext(ctx, `
			SELECT EXISTS (SELECT 1 FROM people WHERE name = ?1 AND (revoked OR role != ?2 AND EXISTS (SELECT 1 FROM people WHERE role = ?2)))`,
			name, question.Admin).Scan(&takenAway)
		if err != nil || takenAway {
			return err
		}
		person, err := ensurePerson(ctx, tx, name)
		if err != nil {
			return err
		}
		invitation, err = invite(ctx, tx, person, question.Admin, LinkToken)
		return err
	})
	return invitation, err
}

func invite(ctx context.Context, tx *sql.Tx, person question.Person, role question.Role, kind TokenKind) (invitation Invitation, err error) {
	if role == question.Admin && person.Role != role {
		person.Role = role
		ended, err := tx.ExecContext(ctx, `DELETE FROM tokens WHERE person_id = ?`, person.ID)
		if err != nil {
			return invitation, err
		}
		secrets, err := ended.RowsAffected()
		if err != nil {
			return invitation, err
		}
		invitation.Promoted = secrets > 0
	}
	person.Revoked = false
	invitation.Person = person
	if _, err := tx.ExecContext(ctx, `UPDATE people SET role = ?, revoked = 0 WHERE id = ?`, person.Role, person.ID); err != nil {
		return invitation, err
	}
	invitation.Secret, err = addToken(ctx, tx, person.ID, kind)
	return invitation, err
}

// SetRole changes what a person may do.
func (d *DB) SetRole(ctx context.Context, id question.PersonID, role question.Role) error {
	return d.write(ctx, func(tx *sql.Tx) error {
		_, err := scanPerson(tx.QueryRowContext(ctx, `UPDATE people SET role = ? WHERE id = ? RETURNING `+personColumns, role, id))
		return err
	})
}

// Revoke ends all of a person's links, sessions and tokens, and their being an admin.
func (d *DB) Revoke(ctx context.Context, id question.PersonID) error {
	return d.write(ctx, func(tx *sql.Tx) error {
		_, err := scanPerson(tx.QueryRowContext(ctx,
			`UPDATE people SET revoked = 1, role = ? WHERE id = ? RETURNING `+personColumns, question.Annotator, id))
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM tokens WHERE person_id = ?`, id)
		}
		return err
	})
}
