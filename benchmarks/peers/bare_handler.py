"""The least that a durable move can cost: FastAPI, and one SQLite row committed with synchronous=FULL."""

import socket
import sqlite3
import sys
import threading

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

app, turn = FastAPI(), threading.Lock()
database = sqlite3.connect(sys.argv[1], check_same_thread=False)
database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE moves (fight, move, key)")


class Move(BaseModel):
    move: str
    key: int


@app.post("/fights/{fight}/moves")
def make_move(fight: str, body: Move) -> dict[str, int]:
    with turn, database:
        return {
            "number": database.execute("INSERT INTO moves VALUES (?, ?, ?)", (fight, body.move, body.key)).lastrowid
        }


listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
