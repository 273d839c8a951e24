@echo off
rem The plugin's server on Windows, with the first Python that works. A name on PATH proves
rem nothing: Windows ships a python that only advertises the Store.
setlocal
rem Or a python.exe in the project would be started.
set NoDefaultCurrentDirectoryInExePath=1
call :probe py -3
if errorlevel 1 call :probe python
if errorlevel 1 call :probe python3
if errorlevel 1 goto none
%python% -I -S "%~dp0..\bin\project-brain" mcp
exit /b %errorlevel%

:probe
rem str.removeprefix came with Python 3.9.
set "python=%*"
call %python% -I -S -c "str.removeprefix" <nul >nul 2>nul
exit /b %errorlevel%

:none
echo Project Brain could not start: it needs Python 3.9 or newer, as py or python on PATH. 1>&2
exit /b 1
