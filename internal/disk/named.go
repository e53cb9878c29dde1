package disk

import (
	"errors"
	"io"
	"os"

	"billet/model"
)

// ReadImage reads a file that the user names, but only as much as shows that it is over the limit.
func ReadImage(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, model.MaxFileBytes+1))
}

// Create writes a new file that the user names, and fails if there is one already.
func Create(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
