"""Start the app with `streamlit run app.py`."""

import streamlit as st

from explorer.ui import server, shell

app = st.App(shell.main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
