@echo off
rem Double-click this file to open Shapley Drivers in your browser.
setlocal
title Shapley Drivers
if not exist "%~dp0run.py" goto unzip

rem Windows has a "python" of its own that only opens the Store, so each one is tried first.
set "CHECK=import sys; sys.exit(sys.hexversion < 0x03080000)"
set "PYTHON=py -3"
call %PYTHON% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run
set "PYTHON=python"
call %PYTHON% -c "%CHECK%" >nul 2>nul
if "%errorlevel%"=="0" goto run

echo Shapley Drivers needs Python, which is free and is not on this computer yet.
echo.
echo   1. Go to https://www.python.org/downloads/windows/
echo   2. Under Python 3.13, download "Windows installer (64-bit)" and run it.
echo   3. Double-click this file again.
goto stop

:unzip
echo This file is still inside the zip, or has been moved out of its folder.
echo Right-click the zip, choose Extract All, and double-click this file in the new folder.
goto stop

:run
%PYTHON% "%~dp0run.py" %*
if "%errorlevel%"=="0" exit /b 0

:stop
echo.
pause
exit /b 1
