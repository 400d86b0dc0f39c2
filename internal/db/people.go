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

// Invite gives the named person access and returns a new secret for them. It may
// raise their role and never lowers it. Their earlier secrets keep working.
func (d *DB) Invite(ctx context.Context, name string, role question.Role, kind TokenKind) (person question.Person, secret string, err error) {
	err = d.write(ctx, func(tx *sql.Tx) error {
		if person, err = ensurePerson(ctx, tx, name); err != nil {
			return err
		}
		if person.Revoked = false; role == question.Admin {
			person.Role = role
		}
		if _, err := tx.ExecContext(ctx, `UPDATE people SET role = ?, revoked = 0 WHERE id = ?`, person.Role, person.ID); err != nil {
			return err
		}
		secret, err = addToken(ctx, tx, person.ID, kind)
		return err
	})
	return person, secret, err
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
