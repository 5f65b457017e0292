"""What an examination and a calculation share. They are stored, so fields are only ever added."""

from pydantic import BaseModel


class Work(BaseModel):
    id: str
    # Erasing this conversation erases the work.
    conversation_id: str
    title: str
