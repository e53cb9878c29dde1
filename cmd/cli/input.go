package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"billet/internal/plain"
	"billet/model"
	"billet/ui/text"
)

// confirm asks a question, and returns an error unless the answer is yes.
func confirm(question string) error {
	fmt.Fprint(os.Stderr, text.Clean(question)+" [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	if answer == "y" || answer == "yes" {
		return nil
	}
	if err != nil {
		say("") // no Enter has ended the question's line
	}
	return errors.New("nothing was done; --yes answers without asking")
}

// readPassword asks twice in a terminal, and otherwise reads one line of stdin.
func readPassword() (string, error) {
	if !isTerminal(os.Stdin) {
		line, err := bufio.NewReader(io.LimitReader(os.Stdin, 8<<10)).ReadString('\n')
		if line == "" && err != nil {
			return "", errors.New("there is no password on stdin; an empty line removes it")
		}
		return strings.TrimRight(line, "\r\n"), nil
	}
	password, err := askHidden("Password: ")
	if err != nil {
		return "", err
	}
	again, err := askHidden("Again: ")
	if err != nil {
		return "", err
	}
	if password != again {
		return "", errors.New("the two differ; nothing has changed")
	}
	return password, nil
}

// askHidden reads a line from the terminal without showing it.
func askHidden(prompt string) (string, error) {
	fmt.Fprint(os.Stderr, prompt)
	typed, err := term.ReadPassword(os.Stdin.Fd())
	say("") // the Enter wasn't shown either
	return string(typed), err
}

// openInput opens a file, or the standard input if the name is "-".
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

// readText reads a small file, or the standard input if the name is "-".
func readText(name string) (string, error) {
	input, err := openInput(name)
	if err != nil {
		return "", err
	}
	defer input.Close()
	const limit = 4 * model.MaxNoteBytes // the text may be smaller once it is UTF-8
	data, err := io.ReadAll(io.LimitReader(input, limit))
	if err != nil {
		return "", err
	}
	if len(data) == limit {
		return "", fmt.Errorf("the text is over the limit of %d bytes (16 KiB)", model.MaxNoteBytes)
	}
	return plain.Text(data)
}
